"""Compiles graders/proof/ into the judge program, once for each installation of Lean."""

import functools
import os
import shutil
from pathlib import Path

from tcsexam_fast._base import cache, digests, forks
from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.places import shipped_folder
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import FORKS_LIBRARY, SYSTEM_PATH, Job, Sandbox

from . import limits
from .toolchain import Toolchain

_SOURCES = shipped_folder("_lean", "graders/proof")
_MODULES = (
    *("Declarations", "Axioms", "Format", "Restate", "Diagnostics", "Describe", "Export"),
    *("Compare", "Judge", "Code", "Native", "Lean4Export", "Main"),
)
_FILES = [*(_SOURCES / f"{name}.lean" for name in _MODULES), _SOURCES / "entry.c", FORKS_LIBRARY]
_NAME = "judge"
# Only the first few have loops worth optimising: the kernel is in Lean's shared library.
_SCRIPT = f"""
set -e
for module in {" ".join(_MODULES)}; do lean -o $module.olean -c $module.c $module.lean; done
leanc -O1 -DNDEBUG -c entry.c {" ".join(f"{module}.c" for module in _MODULES[:3])}
leanc -O0 -DNDEBUG -c {" ".join(f"{module}.c" for module in _MODULES[3:])}
leanc -leanshared -o {_NAME} *.o -L. -ltcsexam-forks \\
    -lInit_shared -lleanshared_2 -lleanshared_1 -lleanshared
"""


def judge_program(toolchain: Toolchain, host: LocalExecutor, sandbox: Sandbox) -> Path:
    """Its folder holds nothing but it and its library, since a submission can read it."""

    def build(target: Path) -> None:
        folder = host.new_folder("judge")
        for file in _FILES:
            shutil.copy(file, folder)
        search_path = os.pathsep.join([str(toolchain.prefix / "bin"), *SYSTEM_PATH])
        job = Job(
            ["/bin/sh", "-c", _SCRIPT],
            {"PATH": search_path, "LEAN_PATH": ".", "LEAN_SYSROOT": str(toolchain.prefix)},
            folder,
            limits.for_seconds(limits.PREPARATION_S),
            keep_app=True,
            readable=[toolchain.prefix],
        )
        usage = sandbox.run(job)
        if usage.ending != "exited" or usage.exit_code != 0:
            raise JudgeError(
                f"the judge cannot be built with the Lean in {toolchain.prefix} ({usage.ending}); "
                f"it needs Lean 4.33 with a working `leanc`: {usage.stderr_tail.strip()}"
            )
        with forks.held_off():
            shutil.copy(FORKS_LIBRARY, target.parent)
            shutil.copy(folder / _NAME, target)

    key = digests.of_values(_sources_digest(), toolchain.identity())
    return cache.made_once(cache.folder("lean") / key / _NAME, build, host.stop)


@functools.cache
def _sources_digest() -> str:
    return digests.of_values(_SCRIPT, list(map(digests.of_file, _FILES)))
