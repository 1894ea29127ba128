"""Compiles graders/proof/ into the judge program, once for each installation of Lean."""

import functools
import os
import shutil
from pathlib import Path

from tcsexam_fast._base import cache, digests, forks
from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.places import shipped_folder
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import SYSTEM_PATH, Job, Sandbox

from . import limits
from .toolchain import Toolchain

_SOURCES = shipped_folder("_lean", "graders/proof")
_MODULES = (
    "Declarations",
    "Format",
    "Restate",
    "Export",
    "Compare",
    "Judge",
    "Code",
    "Native",
    "Main",
)
_NAME = "judge"
# Only the first two have loops worth optimising: the kernel is in Lean's shared library.
_SCRIPT = f"""
set -e
for module in {" ".join(_MODULES)}; do lean -o $module.olean -c $module.c $module.lean; done
leanc -O1 -DNDEBUG -c {" ".join(f"{module}.c" for module in _MODULES[:2])}
leanc -O0 -DNDEBUG -c {" ".join(f"{module}.c" for module in _MODULES[2:])}
leanc -leanshared -o {_NAME} *.o -lInit_shared -lleanshared_2 -lleanshared_1 -lleanshared
"""


def judge_program(toolchain: Toolchain, host: LocalExecutor, sandbox: Sandbox) -> Path:
    """Its folder holds nothing else, since a submission can read it."""

    def build(target: Path) -> None:
        folder = host.new_folder("judge")
        for module in _MODULES:
            shutil.copyfile(_SOURCES / f"{module}.lean", folder / f"{module}.lean")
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
            shutil.copy(folder / _NAME, target)

    key = digests.of_values(_sources_digest(), toolchain.identity())
    return cache.made_once(cache.folder("lean") / key / _NAME, build, host.stop)


@functools.cache
def _sources_digest() -> str:
    files = [digests.of_file(_SOURCES / f"{module}.lean") for module in _MODULES]
    return digests.of_values(_SCRIPT, files)
