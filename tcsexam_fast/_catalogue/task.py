"""What the tasks of all tracks share."""

from pathlib import Path
from types import ModuleType

import msgspec

from tcsexam_fast._base import trees
from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.files import read_string
from tcsexam_fast._base.places import RUN_FILE, shipped_folder

BUNDLED = shipped_folder("_tasks", "tasks")


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of task.toml. A misspelt key is an error, not a silent default."""


class Task(Section, frozen=True, kw_only=True):
    """`id` and `folder` come from where the task lies, and the rest from its task.toml."""

    id: str
    folder: Path
    title: str
    track: str

    @property
    def is_bundled(self) -> bool:
        return self.folder.parent == BUNDLED

    @property
    def has_folder(self) -> bool:
        """If not, the task is whole in its fields."""
        return True

    @property
    def instance_files(self) -> tuple[str, ...]:
        """The names of an instance's files. A task that has none takes one file and no solver."""
        return ()

    def files(self) -> list[Path]:
        return trees.trusted_files(self.folder, is_by_product)

    def statement(self) -> str:
        path = self.folder / "statement.md"
        return read_string(path, "statement") if path.exists() else f"# {self.title}\n"

    def script(self, name: str) -> ModuleType:
        """Run a Python file of the task's folder. It is the judge's own code, and is trusted."""
        import hashlib
        import importlib.util
        import sys

        path = self.folder / name
        module_name = "_tcsexam_script_" + hashlib.sha256(bytes(path)).hexdigest()[:16]
        spec = importlib.util.spec_from_file_location(module_name, path)
        assert spec is not None and spec.loader is not None
        module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except Exception as error:
            raise JudgeError(f"cannot load {script_fault(path, error)}") from error
        return module


def is_by_product(path: Path) -> bool:
    """Whether it appears in a task's folder through using it: a hidden file, bytecode or a run."""
    return path.name.startswith((".", "__pycache__")) or (path / RUN_FILE).is_file()


def script_fault(path: Path, error: Exception) -> str:
    """What went wrong in a task's Python file, and on which of its lines."""
    import traceback

    if isinstance(error, SyntaxError) and error.filename == str(path):
        return f"{path}, line {error.lineno}: {type(error).__name__}({error.msg!r})"
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == str(path)]
    return f"{path}, line {lines[-1]}: {error!r}" if lines else f"{path}: {error!r}"
