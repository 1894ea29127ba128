"""Finds the Python of `--python`, and what a sandbox must show for it to run."""

import os
import shutil
import subprocess

import msgspec

from tcsexam_fast._base import forks
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._host.sandbox import python_trees

_LIMIT_S = 60
_DESCRIBE = """
import json, site, sys
prefixes = [sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix]
print("\\n" + json.dumps([sys.executable, prefixes, site.getsitepackages()]))
"""


def python_of(given: PathLike) -> tuple[str, ...]:
    """The interpreter and its trees. `given` is a program or an environment's folder.

    It is asked for its own path, since a version manager's shim would not work in a sandbox.
    """
    names = (f"{os.fspath(given)}/bin/{name}" for name in ("python", "python3"))
    program = next(filter(None, map(shutil.which, [os.fspath(given), *names])), None)
    if program is None:
        raise InputError(f"there is no Python at {given}: wanted an interpreter or an environment")
    try:
        with forks.held_off():
            process = subprocess.Popen(
                [os.path.abspath(program), "-I", "-c", _DESCRIBE],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        with process:
            try:
                said = process.communicate(timeout=_LIMIT_S)[0].strip().rpartition(b"\n")[2]
            finally:
                process.kill()
        found = msgspec.json.decode(said, type=tuple[str, list[str], list[str]])
    except (OSError, subprocess.SubprocessError, msgspec.DecodeError):
        raise InputError(f"{program} does not run as a Python 3") from None
    return found[0], *python_trees(*found)
