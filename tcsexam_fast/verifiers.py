"""A reward function for the package `verifiers`. See docs/harnesses.md."""

from typing import TYPE_CHECKING, Any

from ._base.errors import missing_extra

try:
    from ._adapters.concurrency import ROW_FIELD, grade_reply
except ModuleNotFoundError as error:
    raise ImportError(missing_extra(f"the reward needs {error.name}", "verifiers")) from error

if TYPE_CHECKING:
    from verifiers.v1 import Trace

__all__ = ["reward"]


async def reward(trace: "Trace", **options: Any) -> float:
    """Score the solver, answer, witness or Lean file in the trace's last reply.

    The row's field `tcsexam` may hold options, `task` among them, which win over these. The trace
    gets the metric `undecided`, and the status and feedback in `info["tcsexam"]`. If the judge
    fails, JudgeError is raised and the reward stays unset.
    """
    outcome = await grade_reply(
        trace.last_reply, options, getattr(trace.task.data, ROW_FIELD, None)
    )
    trace.record_metric("undecided", outcome.undecided)
    trace.info[ROW_FIELD] = outcome.details() | {"feedback": outcome.feedback}
    return outcome.score
