"""Where things lie in an exported task, and what it tells its verifier."""

import os
from pathlib import Path

import msgspec

from tcsexam_fast._base.json import read_json_as

# Within tests/.
SETTINGS_FILE = "grading.json"
OWN_TASKS = "task"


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
