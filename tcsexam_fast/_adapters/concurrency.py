"""Grades a reply without blocking the harness's event loop."""

from collections.abc import Mapping
from typing import Any

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import RunVar

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._catalogue.harness import Outcome
from tcsexam_fast._host import hardware
from tcsexam_fast._native import Cancellation

from .scorers import scorer_for

ROW_FIELD = "tcsexam"
"""Where a row of a data set holds options of its own."""

# Replies that wait for a core must not take up the threads that the harness needs.
_limiter = RunVar[CapacityLimiter]("tcsexam_fast")


async def grade_reply(reply: str, options: Mapping[str, Any], of_row: object) -> Outcome:
    """The row's options win. If the harness cancels, as on a timeout, the grading stops."""
    if not isinstance(of_row, Mapping | None):
        raise InputError(f"`{ROW_FIELD}` must map options to values, not be {of_row!r}")
    # A table of rows gives None for what only other rows have.
    own = {name: value for name, value in (of_row or {}).items() if value is not None}
    if (limiter := _limiter.get(None)) is None:
        limiter = CapacityLimiter(hardware.num_cores() + 1)
        _limiter.set(limiter)
    stop = Cancellation()
    try:
        return await to_thread.run_sync(
            lambda: scorer_for({**options, **own}).of_reply(reply, stop),
            abandon_on_cancel=True,
            limiter=limiter,
        )
    finally:
        stop.cancel()
