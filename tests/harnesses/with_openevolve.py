"""Evaluates and evolves with OpenEvolve and a scripted model. `kit.drive` runs this."""

import asyncio
import json
import pickle
from pathlib import Path

from openevolve import run_evolution
from openevolve.config import Config, EvaluatorConfig, LLMModelConfig
from openevolve.evaluator import Evaluator
from openevolve.llm.base import LLMInterface
from openevolve.utils.metrics_utils import get_fitness_score

from tcsexam_fast import JudgeError
from tcsexam_fast.openevolve import evaluator

SUFFIX_OF_TAG = {"python": ".py", "lean": ".lean", "": ".txt"}
IMPROVED = """```python
from itertools import product

for point in product((0, 1), repeat=7):
    print(*point)
```"""
# The first candidate's file is lost before it is read.
FAULTY_EVALUATOR = """
from pathlib import Path
from tcsexam_fast.openevolve import evaluator

def evaluate(path):
    if "repeat=7" in Path(path).read_text() and not Path("has-failed").exists():
        Path("has-failed").touch()
        Path(path).unlink()
    return evaluator("capset-d7", score="baseline_score")(path)
"""


class Scripted(LLMInterface):
    def __init__(self, config):
        self.model = config.name

    async def generate(self, prompt, **options):
        return IMPROVED

    async def generate_with_context(self, system_message, messages, **options):
        return IMPROVED


async def evaluated(case, timeout=300):
    # `run_evolution` hands a callable to its workers like this.
    Path("pickled").write_bytes(pickle.dumps(evaluator(**case["options"])))
    Path("case.py").write_text("import pickle\nevaluate = pickle.load(open('pickled', 'rb'))")
    config = EvaluatorConfig(timeout=timeout, cascade_evaluation=False)
    harness = Evaluator(config, "case.py", suffix=SUFFIX_OF_TAG[case["tag"]])
    try:
        metrics = await harness.evaluate_program(case["text"], "id")
    except BaseException as fault:
        return {"metrics": {}, "fault": str(fault)}
    return {"metrics": metrics, "artifacts": harness.get_pending_artifacts("id")}


def called_directly(case):
    Path("direct.lean").write_text(case["text"])
    try:
        evaluator(**case["options"])("direct.lean")
    except JudgeError as fault:
        return str(fault)


def evolved(evaluator_file, iterations, out):
    config = Config(diff_based_evolution=False, checkpoint_interval=1)
    config.llm.models = [LLMModelConfig(name="scripted", init_client=Scripted)]
    config.llm.evaluator_models = config.llm.models
    return run_evolution(
        "initial.py", evaluator_file, config, iterations=iterations, output_dir=out, cleanup=False
    )


def scores_after_a_fault():
    """The fitness of every program that OpenEvolve keeps, if the first candidate meets a fault."""
    Path("faulty.py").write_text(FAULTY_EVALUATOR)
    evolved("faulty.py", 2, "faulty")
    assert Path("has-failed").exists()
    programs = Path("faulty/checkpoints/checkpoint_2/programs").glob("*.json")
    return sorted({get_fitness_score(json.loads(p.read_text())["metrics"]) for p in programs})


if __name__ == "__main__":
    given = json.loads(Path("given.json").read_text())["cases"]
    found = {"direct": called_directly(given["no lean"])}
    found["cases"] = {name: asyncio.run(evaluated(case)) for name, case in given.items()}
    found["example"] = evolved("evaluator.py", 1, "out").metrics
    found["after a fault"] = scores_after_a_fault()
    sleeper = given["solver"] | {"text": "import time\ntime.sleep(100)"}
    found["too slow"] = asyncio.run(evaluated(sleeper, timeout=3))
    Path("found.json").write_text(json.dumps(found))
