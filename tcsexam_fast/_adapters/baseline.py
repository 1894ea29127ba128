"""B for a single instance, from the task's own baseline."""

import hashlib
import tempfile
from collections.abc import Hashable, Sequence
from pathlib import Path

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._catalogue.find import task_address
from tcsexam_fast._native import Cancellation
from tcsexam_fast._solver.grade_many import grade_many
from tcsexam_fast._solver.submission import BASELINE
from tcsexam_fast._verify.answers.task import SolverTask

_known: dict[Hashable, int | float | None] = {}


def baseline_value(
    task: SolverTask,
    files: Sequence[bytes],
    time_limit: float | None,
    no_sandbox: bool,
    cancel: Cancellation | None,
) -> int | float | None:
    """None if the baseline has no valid answer. Within a process, an instance has one B."""
    key = (task.folder, time_limit, *(hashlib.sha256(content).digest() for content in files))
    if key in _known:
        return _known[key]
    with tempfile.TemporaryDirectory() as folder:
        for pattern, content in zip(task.instance.files, files, strict=True):
            Path(folder, pattern.format(name="instance")).write_bytes(content)
        (grading,) = grade_many(
            task_address(task),
            [BASELINE],
            instances=folder,
            time_limit=time_limit,
            no_sandbox=no_sandbox,
            cancel=cancel,
        )
    (record,) = grading.records
    if record.status in ("judge_failed", "undecided", "build_failed"):
        raise JudgeError(f"the baseline gave no value to compare with: {record.reason}")
    return _known.setdefault(key, record.value if record.status == "ok" else None)
