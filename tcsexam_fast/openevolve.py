"""An evaluator for OpenEvolve. See docs/harnesses.md."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ._base.errors import missing_extra

try:
    from openevolve.evaluation_result import EvaluationResult
except ImportError as error:
    raise ImportError(missing_extra("the evaluator needs OpenEvolve", "openevolve")) from error

from ._adapters.judges import judge_for
from ._base.files import PathLike
from ._solver.submission import LANGUAGE_OF_SUFFIX

__all__ = ["evaluator"]


def evaluator(task: PathLike, **options: Any) -> Callable[[PathLike], EvaluationResult]:
    """The function `evaluate` for a task. It can be pickled.

    An evolved Python or C++ file runs in the sandbox, as a solver or to print a witness or an
    answer. Any other file is itself checked. If the judge fails, `evaluate` raises JudgeError.
    """
    options |= {"task": task}
    judge_for(options)  # OpenEvolve would go on through any number of failed evaluations.
    return functools.partial(_evaluate, options)


def _evaluate(options: Mapping[str, Any], program_path: PathLike) -> EvaluationResult:
    path = Path(program_path)
    language = LANGUAGE_OF_SUFFIX.get(path.suffix.lower())
    outcome = judge_for(options).of_file(path.read_bytes(), language)
    metrics = {"combined_score": outcome.score, "undecided": float(outcome.undecided)}
    if outcome.status == "ok" and outcome.value is not None:
        metrics["value"] = float(outcome.value)
    return EvaluationResult(metrics, {"feedback": outcome.feedback} if outcome.feedback else {})
