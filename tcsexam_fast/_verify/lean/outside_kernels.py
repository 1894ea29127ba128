"""Gives an exported proof to each kernel on PATH that shares no code with Lean's own."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from tcsexam_fast._base import json
from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._host.sandbox import SYSTEM_PATH, Job

from . import limits
from .problem import STANDARD_AXIOMS
from .processes import Processes, shortened

_EXPORT, _SETTINGS = "export.ndjson", "settings.json"
_COMMANDS = {"nanoda_bin": ((), _SETTINGS), "lean4lean": (("--import",), _EXPORT)}
"""For each program, its flags and the file that follows them."""


def installed() -> dict[str, Path]:
    return {name: Path(path).resolve() for name in _COMMANDS if (path := shutil.which(name))}


def verdicts(processes: Processes, export: Path, has_claims: bool, seconds: float) -> Iterator[str]:
    """Raises JudgeError if one refuses the proof, since either it or Lean's kernel is then wrong.

    The claims of `native_decide` are axioms to them.
    """
    sandbox = processes.sandbox
    settings = {
        "export_file_path": sandbox.inside.input / _EXPORT,
        "permitted_axioms": () if has_claims else STANDARD_AXIOMS,
        "unpermitted_axiom_hard_error": not has_claims,
        "unsafe_permit_all_axioms": has_claims,
        "nat_extension": True,
        "string_extension": True,
        "num_threads": len(sandbox.cores),
    }
    for name, program in installed().items():
        sandbox.clear()
        shutil.copyfile(export, sandbox.input_dir / _EXPORT)
        (sandbox.input_dir / _SETTINGS).write_text(json.compact(settings))
        flags, file = _COMMANDS[name]
        usage = sandbox.run(
            Job(
                [program, *flags, sandbox.inside.input / file],
                {"PATH": os.pathsep.join(SYSTEM_PATH)},
                processes.host.new_folder("kernel"),
                limits.for_seconds(seconds),
                keep_app=True,
                readable=[program, *processes.readable],
            )
        )
        if usage.ending != "exited":
            yield f"{name} gave no verdict ({usage.ending.replace('_', ' ')})"
        elif usage.exit_code == 0:
            yield f"{name} accepts it"
        else:
            raise JudgeError(
                f"Lean's kernel accepts the proof, but {name} does not, so one is at fault; "
                f"try newer versions of both: {shortened(usage.stderr_tail)}"
            )
