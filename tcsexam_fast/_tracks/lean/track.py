"""The tracks of theorems and open problems, whose tasks take a Lean file."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike, is_path
from tcsexam_fast._base.options import CheckOptions
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.track import ExamContext, Request, Track, Vetted
from tcsexam_fast._host import hardware
from tcsexam_fast._native import Cancellation
from tcsexam_fast._tracks.file_track import FileTrack
from tcsexam_fast._verify.check import CheckJob, for_job
from tcsexam_fast._verify.lean import task as lean
from tcsexam_fast._verify.lean.task import LeanTask

if TYPE_CHECKING:
    from tcsexam_fast._catalogue.harness import HarborSide, Scorer


class LeanTrack(FileTrack):
    names = ("theorem", "open")
    task_type = LeanTask
    has_toml = False

    def further_names(self, upstream: PathLike | None) -> Iterable[str]:
        return () if upstream is None else lean.ids_in_checkout(upstream)

    def named(self, name: str, upstream: PathLike | None) -> LeanTask | None:
        return None if upstream is None else lean.in_checkout(upstream, name)

    def load(self, folder: Path) -> LeanTask | None:
        return lean.load(folder.resolve()) if lean.is_lean_folder(folder) else None

    def check(
        self, task: LeanTask, request: Request, options: CheckOptions, cancel: Cancellation | None
    ) -> Verdict:
        from tcsexam_fast._verify.lean import checking

        _require_only_a_file(task, request, options)
        return checking.check(task, request.submission, options, cancel)

    def check_many(
        self, task: LeanTask, request: Request, options: CheckOptions, cancel: Cancellation | None
    ) -> list[Verdict]:
        from tcsexam_fast._base.parallel import ordered_map

        _require_only_a_file(task, request, options)
        given = request.submission

        def check_one(file: object, stop: Cancellation) -> Verdict:
            return self.check(task, Request(file), options, stop)

        files = [given] if is_path(given) or isinstance(given, bytes) else given
        return list(ordered_map(check_one, files, hardware.thread_count(options.threads), cancel))

    def check_each(
        self, task: LeanTask, request: Request, options: CheckOptions, cancel: Cancellation | None
    ) -> list[Verdict]:
        return [self.check(task, request, options, cancel)]

    def check_job(self, task: LeanTask, request: Request, options: CheckOptions) -> CheckJob:
        """Built libraries are too large to travel, and must lie at the same path on each host."""
        _require_only_a_file(task, request, options)
        project, own = options.lean_project, task.own_project()
        if project is None and own and (own / ".lake").is_dir():
            project = own
        options = replace(options, upstream=None, lean_project=project and os.path.abspath(project))
        return CheckJob(task, Request(for_job(request.submission)), options, lean.NUM_CORES)

    def scorer(self, address: PathLike, task: LeanTask, options: Mapping[str, Any]) -> "Scorer":
        from .scorer import LeanScorer

        return LeanScorer(address, task, options)

    def vet(self, task: LeanTask, exam: ExamContext) -> Vetted:
        from .vetting import vet

        return vet(task, exam)

    def harbor(self) -> "HarborSide":
        from . import harbor

        return harbor

    def wrong_kind(self, task_id: str, name: str, upstream: PathLike | None) -> str | None:
        return None if lean.is_lean_name(name) else f"{name} is no Lean file"

    def departures(self, name: str, of_hosts: Sequence[str]) -> tuple[str, ...]:
        return tuple(of_hosts) if lean.is_lean_name(name) else ()


def _require_only_a_file(task: LeanTask, request: Request, options: CheckOptions) -> None:
    if request.instance is not None:
        raise InputError(f"{task.id} has no instances: give only the Lean file")
    if request.params or options.count_violations is not None or request.plot is not None:
        raise InputError("a Lean file is checked without parameters, violation count or plot")


LEAN = LeanTrack()
TRACK: Track = LEAN
