"""Runs a stranger's program under limits, and measures it. Knows nothing of tasks.

The confinement itself is the launcher's (csrc/launcher/main.cpp); docs/sandbox.md says what holds.
"""

from ._files import NotAFile, open_answer, remove_tree
from ._model import Cancelled, Ending, Inside, Job, Limits, Protection, SandboxError, Usage
from ._probe import choose_protection
from ._session import Sandbox
from ._view import SYSTEM_PATH, exposes, python_runtime

__all__ = [
    "SYSTEM_PATH",
    "Cancelled",
    "Ending",
    "Inside",
    "Job",
    "Limits",
    "NotAFile",
    "Protection",
    "Sandbox",
    "SandboxError",
    "Usage",
    "choose_protection",
    "exposes",
    "open_answer",
    "python_runtime",
    "remove_tree",
]
