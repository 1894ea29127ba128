"""The track of tasks that take an explicit object: a witness, or a Lean file that claims one."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike, is_path
from tcsexam_fast._base.options import CheckOptions
from tcsexam_fast._base.verdict import Verdict, rank
from tcsexam_fast._catalogue.track import ExamContext, Request, Track, Vetted
from tcsexam_fast._host import hardware
from tcsexam_fast._native import Cancellation
from tcsexam_fast._tracks.file_track import FileTrack
from tcsexam_fast._tracks.lean.track import LEAN
from tcsexam_fast._verify.check import CheckJob, for_job
from tcsexam_fast._verify.constructions.task import (
    FAMILIES,
    ConstructionTask,
    family_names,
    family_task,
)
from tcsexam_fast._verify.lean import task as lean

if TYPE_CHECKING:
    from tcsexam_fast._catalogue.harness import HarborSide, Scorer
    from tcsexam_fast._verify.constructions.checking import WitnessChecker
    from tcsexam_fast._verify.constructions.plugin import PluginChecker


class ConstructionTrack(FileTrack):
    names = ("construction",)
    task_type = ConstructionTask
    has_toml = True

    def further_names(self, upstream: PathLike | None) -> Iterable[str]:
        return family_names() if upstream is None else ()

    def named(self, name: str, upstream: PathLike | None) -> ConstructionTask | None:
        return _family(name) if name in family_names() else None

    def load(self, folder: Path) -> None:
        return None

    def check(
        self,
        task: ConstructionTask,
        request: Request,
        options: CheckOptions,
        cancel: Cancellation | None,
    ) -> Verdict:
        witness = request.submission
        if is_path(witness) or isinstance(witness, bytes):
            return _best_of(task, self.check_each(task, request, options, cancel))
        checker = _checker(task, request)
        return checker.check(
            witness, options.count_violations, options.budget, cancel, request.plot
        )

    def check_many(
        self,
        task: ConstructionTask,
        request: Request,
        options: CheckOptions,
        cancel: Cancellation | None,
    ) -> list[Verdict]:
        given, threads = request.submission, hardware.thread_count(options.threads)
        files = given if isinstance(given, list | tuple) else [given]
        if any(lean.for_submission(task, file, options.upstream) for file in files):
            from tcsexam_fast._base.parallel import ordered_map

            def check_one(file: object, stop: Cancellation) -> Verdict:
                return self.check(task, request._replace(submission=file), options, stop)

            return list(ordered_map(check_one, files, threads, cancel))
        count, budget = options.count_violations, options.budget
        return _checker(task, request).check_many(given, count, budget, threads, cancel)

    def check_each(
        self,
        task: ConstructionTask,
        request: Request,
        options: CheckOptions,
        cancel: Cancellation | None,
    ) -> list[Verdict]:
        file, count = request.submission, options.count_violations
        if claimed := lean.for_submission(task, file, options.upstream):
            return [LEAN.check(claimed, request, options, cancel)]
        if request.plot is None:
            return self.check_many(task, request, options, cancel)
        return [_checker(task, request).check(file, count, options.budget, cancel, request.plot)]

    def check_job(
        self, task: ConstructionTask, request: Request, options: CheckOptions
    ) -> CheckJob:
        if claimed := lean.for_submission(task, request.submission, options.upstream):
            return LEAN.check_job(claimed, request, options)
        request = request._replace(submission=for_job(request.submission))
        return CheckJob(task, request, replace(options, upstream=None, lean_project=None))

    def scorer(
        self, address: PathLike, task: ConstructionTask, options: Mapping[str, Any]
    ) -> "Scorer":
        from .scorer import WitnessScorer

        return WitnessScorer(address, task, options)

    def vet(self, task: ConstructionTask, exam: ExamContext) -> Vetted:
        from .vetting import vet

        return vet(task, exam)

    def harbor(self) -> "HarborSide":
        from . import harbor

        return harbor

    def wrong_kind(self, task_id: str, name: str, upstream: PathLike | None) -> str | None:
        if lean.is_lean_name(name) and not has_lean_statement(task_id, upstream):
            return f"{task_id} takes a witness, and no Lean file"
        return None

    def departures(self, name: str, of_hosts: Sequence[str]) -> tuple[str, ...]:
        return LEAN.departures(name, of_hosts) if lean.is_lean_name(name) else (_WITNESS,)


_WITNESS = "a witness stands in for a Lean proof"


def has_lean_statement(task_id: str, upstream: PathLike | None) -> bool:
    """Whether a construction takes a Lean file, even if the checkout at hand lacks the statement.

    Only then may such a file be a fault of the checker: a submission could else escape its zero.
    """
    from tcsexam_fast._catalogue.suites import upstream_ids

    return task_id in upstream_ids() or bool(upstream and lean.in_checkout(upstream, task_id))


def _best_of(task: ConstructionTask, verdicts: list[Verdict]) -> Verdict:
    """Each object of a file is a candidate, and the best one counts."""
    if len(verdicts) == 1:
        return verdicts[0]
    sign = 0 if task.scoring is None else 1 if task.scoring.direction == "max" else -1
    number, best = max(
        enumerate(verdicts, 1), key=lambda each: (rank(each[1]), sign * (each[1].value or 0))
    )
    place = f"object {number} of {len(verdicts)}, of which {sum(v.ok for v in verdicts)} are valid"
    return dataclasses.replace(best, reason="; ".join(filter(None, (best.reason, place))))


@functools.cache
def _family(name: str) -> ConstructionTask:
    return family_task(FAMILIES / f"{name}.md")


def _checker(task: ConstructionTask, request: Request) -> "WitnessChecker | PluginChecker":
    if request.instance is not None:
        raise InputError(f"{task.id} has no instances: give only the witness")
    if task.has_own_family:
        from tcsexam_fast._verify.constructions.plugin import PluginChecker

        return PluginChecker(task, request.params)
    return _checker_type().of(task, request.params)


@functools.cache
def _checker_type() -> "type[WitnessChecker]":
    """Imported late, since it needs NumPy."""
    from tcsexam_fast._verify.constructions.checking import WitnessChecker

    return WitnessChecker


TRACK: Track = ConstructionTrack()
