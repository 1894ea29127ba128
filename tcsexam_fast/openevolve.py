"""An evaluator for OpenEvolve. See docs/harnesses.md.

OpenEvolve turns every Exception, and every evaluation that outlasts its timeout, into a program of
fitness 0, which it keeps and shows to the model. So neither may ever reach it.
"""

import functools
import gc
import logging
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from ._base.errors import JudgeError, missing_extra

try:
    from openevolve import evaluation_result as _results
    from openevolve import evaluator as _harness
except ImportError as error:
    raise ImportError(missing_extra("the evaluator needs OpenEvolve", "openevolve")) from error

from ._adapters.scorers import scorer_for
from ._base.files import PathLike
from ._native import Cancellation
from ._solver import languages

__all__ = ["evaluator"]

_MAX_MARGIN_S = 5
_log = logging.getLogger(__name__)


class _NoScore(BaseException):
    """Passes OpenEvolve's handlers, so that the candidate is never stored.

    For the initial program that ends the run. From a worker process it arrives as a JudgeError,
    which OpenEvolve logs as a failed iteration before it goes on.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return JudgeError, self.args


def evaluator(task: PathLike, **options: Any) -> Callable[[PathLike], _results.EvaluationResult]:
    """The function `evaluate` for a task. It can be pickled.

    An evolved Python or C++ file runs in the sandbox, as a solver or to print a witness or an
    answer. Any other file is itself checked. If the judge fails, OpenEvolve drops the candidate,
    and a direct caller gets JudgeError.
    """
    options |= {"task": task}
    scorer_for(options)  # A wrong option is refused before the model is asked for anything.
    return functools.partial(_evaluate, options)


def _evaluate(options: Mapping[str, Any], program_path: PathLike) -> _results.EvaluationResult:
    path = Path(program_path)
    # OpenEvolve passes an evaluation nothing but the path, so its settings have to be looked up.
    harnesses = [
        each for each in gc.get_referrers(_harness.Evaluator) if type(each) is _harness.Evaluator
    ]
    if not harnesses:
        return _result(options, path, None)
    timeout_s = min((each.config.timeout for each in harnesses if each.config.timeout), default=0)
    pool, stop = ThreadPoolExecutor(1), Cancellation()
    try:
        grading = pool.submit(_result, options, path, stop)
        if not wait([grading], timeout_s - min(timeout_s / 10, _MAX_MARGIN_S) or None).done:
            raise JudgeError(
                f"grading needs more than OpenEvolve's evaluator.timeout of {timeout_s} s; "
                "raise that, or lower time_limit"
            )
        return grading.result()
    except Exception as error:
        raise _NoScore(f"the candidate has no score: {error}") from error
    finally:
        stop.cancel()
        pool.shutdown(wait=False)


def _result(
    options: Mapping[str, Any], path: Path, cancel: Cancellation | None
) -> _results.EvaluationResult:
    language = found.name if (found := languages.of_file(path)) else None
    outcome = scorer_for(options).of_file(path.read_bytes(), language, cancel)
    for warning in outcome.warnings:
        _log.warning("%s", warning)
    metrics = {"combined_score": outcome.score, "undecided": float(outcome.undecided)}
    if outcome.status == "ok" and outcome.value is not None:
        metrics["value"] = float(outcome.value)
    artifacts = {"feedback": outcome.feedback} if outcome.feedback else {}
    return _results.EvaluationResult(metrics, artifacts)
