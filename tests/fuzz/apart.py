"""Keeps the families that leave threads behind out of the process that runs the other tests."""

import os
import subprocess
import sys
from pathlib import Path

from tests.fuzz import programs
from tests.server.kit import need_extra

_APART = ("programs", "services", "server")


def run_on(family, work, *words):
    """Calls `work(family, *words)`, which must be a function at the top of a test module."""
    if family == "server":
        need_extra()
    if family not in _APART:
        work(family, *words)
        return
    module = f"tests.fuzz.{Path(work.__code__.co_filename).stem}"
    call = f"import sys, {module}; {module}.{work.__name__}(*sys.argv[1:])"
    preloaded = {"LD_PRELOAD": programs.preloaded()} if family == "programs" else {}
    command = [sys.executable, "-c", call, family, *words]
    subprocess.run(command, cwd=Path(__file__).parents[2], env=os.environ | preloaded, check=True)
