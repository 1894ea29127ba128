"""How a task reaches a node: a bundled one by its id, and any other as a parcel."""

from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base.files import PathLike
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._solver.plan import is_by_product

from .agent import Call
from .parcels import Parcel, pack_folder, trusted_listing


@dataclass(frozen=True, slots=True)
class SentTask:
    """It goes with a call whose first parcels are those that `send_task` gave."""

    bundled_id: str | None

    def on_node(self, call: Call) -> tuple[str, list[Path]]:
        """The task's address there, and the paths of the call's other parcels."""
        if self.bundled_id:
            return self.bundled_id, list(call.paths)
        return str(call.paths[0]), list(call.paths[1:])


def send_task(task: Task) -> tuple[SentTask, list[Parcel]]:
    if task.is_bundled:
        return SentTask(task.id), []
    return SentTask(None), [pack_folder(task.folder, trusted_listing(task.folder, is_by_product))]


def project_on_nodes(task: Task, lean_project: PathLike | None) -> str | None:
    """Built Lean libraries are too large to travel, and must lie at the same path on each node."""
    if lean_project is not None:
        return str(Path(lean_project).absolute())
    own = task.folder / "environment" / "app"
    return str(own) if (own / ".lake").is_dir() else None
