"""Evaluates and evolves with OpenEvolve and a scripted model. `kit.drive` runs this."""

import asyncio
import json
import pickle
from pathlib import Path

from openevolve import run_evolution
from openevolve.config import Config, EvaluatorConfig, LLMModelConfig
from openevolve.evaluator import Evaluator
from openevolve.llm.base import LLMInterface

from tcsexam_fast.openevolve import evaluator

SUFFIX_OF_TAG = {"python": ".py", "lean": ".lean", "": ".txt"}
IMPROVED = """```python
from itertools import product

for point in product((0, 1), repeat=7):
    print(*point)
```"""


class Scripted(LLMInterface):
    def __init__(self, config):
        self.model = config.name

    async def generate(self, prompt, **options):
        return IMPROVED

    async def generate_with_context(self, system_message, messages, **options):
        return IMPROVED


async def evaluated(case):
    # `run_evolution` hands a callable to its workers like this.
    Path("pickled").write_bytes(pickle.dumps(evaluator(**case["options"])))
    Path("case.py").write_text("import pickle\nevaluate = pickle.load(open('pickled', 'rb'))")
    config = EvaluatorConfig(max_retries=0, cascade_evaluation=False)
    harness = Evaluator(config, "case.py", suffix=SUFFIX_OF_TAG[case["tag"]])
    metrics = await harness.evaluate_program(case["text"], "id")
    return {"metrics": metrics, "artifacts": harness.get_pending_artifacts("id")}


def evolved():
    config = Config(diff_based_evolution=False)
    config.llm.models = [LLMModelConfig(name="scripted", init_client=Scripted)]
    config.llm.evaluator_models = config.llm.models
    return run_evolution("initial.py", "evaluator.py", config, iterations=1, output_dir="out")


if __name__ == "__main__":
    given = json.loads(Path("given.json").read_text())
    cases = {name: asyncio.run(evaluated(case)) for name, case in given["cases"].items()}
    Path("found.json").write_text(json.dumps({"cases": cases, "example": evolved().metrics}))
