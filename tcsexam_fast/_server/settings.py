"""What the operator chose, in the form that the server's parts use."""

from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base import places
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._base.places import PACKAGE
from tcsexam_fast._catalogue.task import BUNDLED

_UNPACKED_PER_BODY_BYTE = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The keywords of `serve`. Every path is absolute."""

    state: Path
    public: Path | None = None
    hidden: Path | None = None
    task_folders: tuple[Path, ...] = ()
    upstream: Path | None = None
    lean_project: Path | None = None
    images: Path | None = None
    mounts: tuple[str, ...] = ()
    """Each as HOST:INSIDE."""
    python: PathLike | None = None
    cgroup: Path | None = None
    time_limit: float | None = None
    budget: float
    relocate: bool = False
    no_sandbox: bool = False
    max_body_bytes: int
    max_queue: int
    check_cores: tuple[int, ...]
    """For the event loop and for all work that a request waits for."""
    grading_cores: tuple[int, ...]

    @property
    def max_unpacked_bytes(self) -> int:
        return _UNPACKED_PER_BODY_BYTE * self.max_body_bytes

    def run_options(self) -> RunOptions:
        """What all gradings share."""
        return RunOptions(
            mount=self.mounts,
            python=self.python,
            budget=self.budget,
            relocate=self.relocate,
            no_sandbox=self.no_sandbox,
            cgroup=self.cgroup,
        )

    @property
    def places(self) -> list[Path]:
        """The folders that no reply may name."""
        chosen = (
            self.public,
            self.hidden,
            self.upstream,
            self.lean_project,
            self.images,
            self.cgroup,
        )
        own = (self.state, *self.task_folders, PACKAGE, BUNDLED, places.cache_folder())
        return [*own, *filter(None, chosen)]

    @property
    def shares_cores(self) -> bool:
        return not set(self.check_cores).isdisjoint(self.grading_cores)
