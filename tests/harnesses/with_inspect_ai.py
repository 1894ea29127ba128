"""Evaluates with Inspect's mock model. `kit.drive` runs this."""

import json
import sys
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.util import registry_create


def model_that_says(reply_to):
    def answer(messages, *_):
        output = ModelOutput.from_content("mockllm", reply_to(messages[-1].text))
        output.usage = ModelUsage()  # Counting tokens would download a vocabulary.
        return output

    return get_model("mockllm/model", custom_outputs=answer)


def summary(log):
    samples = {
        sample.id: {
            "error": sample.error and sample.error.message,
            "scores": [score.model_dump() for score in (sample.scores or {}).values()],
        }
        for sample in log.samples
    }
    metrics = {
        name: each.value for view in log.results.scores for name, each in view.metrics.items()
    }
    return {"status": log.status, "samples": samples, "metrics": metrics}


given = json.loads(Path("given.json").read_text())
assert "tcsexam_fast" not in sys.modules
scorer = registry_create("scorer", "tcsexam_fast/tcsexam")
samples = [
    Sample(id=name, input=case["reply"], metadata={"tcsexam": case["options"]})
    for name, case in given["cases"].items()
]
task = Task(dataset=samples, scorer=scorer)
(cases,) = eval(task, model=model_that_says(str), display="none")
(example,) = eval("cliques.py", model=model_that_says(lambda _: given["clique_reply"]))
Path("found.json").write_text(json.dumps({"cases": summary(cases), "example": summary(example)}))
