"""Where things lie in an exported task, and what it tells its verifier."""

import os
from pathlib import Path
from typing import Literal

import msgspec

from tcsexam_fast._base.json import read_json_as
from tcsexam_fast._solver.instances import InstanceSet

# Within /app.
LEAN_FILE = "Task/Basic.lean"
WITNESS_FILE = "witness.txt"
# Within tests/.
SETTINGS_FILE = "grading.json"
HIDDEN = "instances"
OWN_TASKS = "task"

SolverScore = Literal["reward", "baseline_score"]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    task: str
    """The id of a bundled task, or of the folder in tests/task/."""
    time_limit: float | None = None
    lean_project: str | None = None
    jobs: int | None = None


def read_settings(tests: Path) -> Settings | None:
    """None unless `export_harbor` wrote this folder."""
    path = tests / SETTINGS_FILE
    if not os.path.exists(path):
        return None
    return read_json_as(path, "settings", Settings)


def solver_score(instances: InstanceSet) -> SolverScore:
    """Upstream's score, for a set that comes with B and K. The submission has no say in this."""
    anchors = (member.anchors for member in instances.members)
    is_anchored = any(each.baseline_known and each.best_known is not None for each in anchors)
    return "reward" if is_anchored else "baseline_score"
