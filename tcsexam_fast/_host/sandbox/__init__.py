"""Runs an untrusted program under limits, and measures it. Knows nothing of tasks.

The confinement itself is the launcher's (csrc/launcher/main.cpp); docs/sandbox.md says what holds.
"""

from .channel import FORKS_LIBRARY
from .disturbance import lost_time
from .files import FOLDER_FLAGS, NotAFile, empty_folder, open_answer, remove_tree
from .model import HOST, Ending, Inside, Job, Layout, Limits, Protection, SandboxError, Usage
from .probe import CONFINING_MODES, choose_protection, probe
from .room import Copier, NoRoom, free_bytes
from .session import Sandbox
from .view import SYSTEM_PATH, View, exposes, lies_within, python_runtime, python_trees

__all__ = [
    "CONFINING_MODES",
    "FOLDER_FLAGS",
    "FORKS_LIBRARY",
    "HOST",
    "SYSTEM_PATH",
    "Copier",
    "Ending",
    "Inside",
    "Job",
    "Layout",
    "Limits",
    "NoRoom",
    "NotAFile",
    "Protection",
    "Sandbox",
    "SandboxError",
    "Usage",
    "View",
    "choose_protection",
    "empty_folder",
    "exposes",
    "free_bytes",
    "lies_within",
    "lost_time",
    "open_answer",
    "probe",
    "python_runtime",
    "python_trees",
    "remove_tree",
]
