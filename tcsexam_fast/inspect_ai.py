"""A scorer for Inspect, which knows it as `tcsexam_fast/tcsexam`. See docs/harnesses.md."""

import logging
from typing import Any

from ._base.errors import InputError, missing_extra

try:
    from inspect_ai import scorer as _inspect
except ImportError as error:
    raise ImportError(missing_extra("the scorer needs Inspect", "inspect")) from error

from ._adapters.concurrency import ROW_FIELD, grade_reply
from ._base.files import PathLike

__all__ = ["tcsexam"]

_log = logging.getLogger(__name__)


@_inspect.metric("undecided", scores="unreduced")
def _undecided() -> _inspect.Metric:
    def share(scores: list[_inspect.SampleScore]) -> float:
        flags = [(each.score.metadata or {}).get("undecided", False) for each in scores]
        return sum(flags) / len(flags) if flags else 0.0

    return share


@_inspect.scorer(metrics=[_inspect.mean(), _inspect.stderr(), _undecided()])
def tcsexam(task: PathLike | None = None, **options: Any) -> _inspect.Scorer:
    """Score the solver, answer, witness or Lean file in the model's last reply.

    A sample's `metadata["tcsexam"]` may hold options, `task` among them, which win over these.
    If the judge fails, the sample is unscored. A wrong option raises InputError.
    """

    async def score(state: Any, target: _inspect.Target) -> _inspect.Score:
        of_row = state.metadata.get(ROW_FIELD)
        try:
            outcome = await grade_reply(state.output.completion, {"task": task, **options}, of_row)
        except InputError:
            raise
        except Exception as error:  # By default, one sample's error ends the whole evaluation.
            fault = f"{type(error).__name__}: {error}"
            _log.warning("sample %s has no score: %s", state.sample_id, fault)
            return _inspect.Score.unscored(
                reason="scoring_failed", explanation=fault, metadata={"status": "judge_failed"}
            )
        return _inspect.Score(
            value=outcome.score,
            answer=outcome.submission,
            explanation=outcome.feedback,
            reason="undecided" if outcome.undecided else None,
            metadata=outcome.details(),
        )

    return score
