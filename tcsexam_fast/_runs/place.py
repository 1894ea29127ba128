"""Where a grading is stored, and how the same command finds its unfinished run again."""

import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tcsexam_fast._base import places
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike

from .entries import ExamPlan, Label
from .store import Run

_LINK_PREFIX = ".unfinished-"

Identities = Mapping[Label, Mapping[str, str]]
"""For each grading, a digest of each input."""


@dataclass(frozen=True, slots=True)
class Place:
    folder: Path
    name: str | None = None
    """With a name, the run gets a folder of its own within `folder`, and a link leads to it for as
    long as it is unfinished."""
    resumes_finished: bool = False
    """Whether any run within `folder` may be resumed, so that its failed instances are retried."""

    @classmethod
    def of(cls, out: PathLike | None, name: str) -> Self:
        if out is None:
            return cls(places.runs_folder().absolute(), name)
        return cls(Path(out).absolute())

    def earlier_runs(self) -> Iterator[Run]:
        """Those that might be resumed, each open for reading while it is yielded."""
        if self.name is None:
            folders = [self.folder]
        elif self.resumes_finished:
            folders = sorted(self.folder.glob(f"*{self.name}-*"))
        else:
            folders = [folder for folder in self._unfinished().values() if self.name in folder.name]
        for folder in folders:
            if (folder / places.RUN_FILE).is_file():
                with ExitStack() as held:
                    try:
                        run = held.enter_context(Run(folder, "read"))
                        run.gradings()
                    except (InputError, JudgeError):
                        continue
                    yield run

    @contextmanager
    def open(self, identities: Identities, plan: ExamPlan | None = None) -> Iterator[Run]:
        """The run in `folder`; with a name, the unfinished one of these inputs, or a new one."""
        with ExitStack() as held:
            if self.name is None:
                run = held.enter_context(Run(self.folder, "create"))
            else:
                run = self._resumed(identities, plan, held) or self._new(held)
            try:
                yield run
            except KeyboardInterrupt as interrupt:
                interrupt.add_note(f"the same command resumes the run {run.folder}")
                raise
            for link, folder in self._unfinished().items() if self.name else ():
                if folder == run.folder:
                    link.unlink(missing_ok=True)

    def _resumed(
        self, identities: Identities, plan: ExamPlan | None, held: ExitStack
    ) -> Run | None:
        for folder in [run.folder for run in self.earlier_runs() if _fits(run, identities, plan)]:
            with suppress(InputError):  # Another command is working on it.
                return held.enter_context(Run(folder, "update"))
        return None

    def _new(self, held: ExitStack) -> Run:
        prefix = f"{time.strftime('%Y%m%d-%H%M%S')}-{self.name}-"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix=prefix, dir=self.folder))
        except OSError as error:
            raise InputError(
                f"cannot store runs in {self.folder}: {error.strerror}; pass --out"
            ) from None
        run = held.enter_context(Run(folder, "create"))
        with suppress(OSError):
            (self.folder / f"{_LINK_PREFIX}{folder.name}").symlink_to(folder.name)
        return run

    def _unfinished(self) -> dict[Path, Path]:
        """From each link to its run."""
        found = {}
        for link in self.folder.glob(f"{_LINK_PREFIX}*"):
            with suppress(OSError):
                found[link] = self.folder / link.readlink()
        return found


def _fits(run: Run, identities: Identities, plan: ExamPlan | None) -> bool:
    gradings, earlier = run.gradings(), run.exam_plan()
    if plan and earlier and (earlier.suite, earlier.tasks) != (plan.suite, plan.tasks):
        return False
    return {stored.label for stored in gradings} == identities.keys() and not any(
        run.changed_inputs(stored, identities[stored.label]) for stored in gradings
    )
