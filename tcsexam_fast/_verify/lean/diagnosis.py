"""Says which Lean and which libraries a task would get, or how to mend their absence."""

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._catalogue.track import Finding

from . import toolchain
from .task import LeanTask


def default_lean() -> str:
    """The one for a task that pins no version."""
    try:
        return toolchain.default().description()
    except JudgeError as error:
        return str(error)


def diagnose(task: LeanTask, lean_project: PathLike | None) -> list[Finding]:
    try:
        found = toolchain.find(task, task.reference(), lean_project)
        libraries = ", ".join(map(str, found.libraries)) or "Lean's own"
        return [Finding("Lean", found.description()), Finding("libraries", libraries)]
    except JudgeError as error:
        return [Finding("Lean", str(error), "failed")]
