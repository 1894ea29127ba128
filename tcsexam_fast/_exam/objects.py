"""Grades the attempts that are files and not programs: witnesses and Lean files.

The files are copied into the run first, and it is the copies that are checked. Each gets a record,
and the attempt scores the best reward among them.
"""

import functools
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base import digests
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.progress import Progress
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._runs.entries import ExamPlan, Flag, Label, Record, Setup, Summary, path_text
from tcsexam_fast._runs.store import Run, StoredGrading
from tcsexam_fast._verify.check import check, check_many
from tcsexam_fast._verify.lean.limits import most_seconds
from tcsexam_fast._verify.lean.task import NUM_CORES as LEAN_CORES
from tcsexam_fast._verify.lean.task import is_lean_name

from .folders import files_in
from .suites import SuiteTask, has_lean_statement

_MOST_FILES = 100
_MOST_BYTES = 1 << 30
_NO_FILE = "(none)"


@dataclass(frozen=True, slots=True)
class FileCheck:
    """A Lean file, or a file of witnesses of which the best counts."""

    task: str
    path: Path
    num_cores: int
    upstream: str | None
    lean_project: str | None
    budget: float

    @property
    def is_lean(self) -> bool:
        return is_lean_name(self.path.name)

    def verdict(self, machine: Machine) -> Verdict:
        try:
            if self.is_lean:
                return check(
                    self.task,
                    self.path,
                    upstream=self.upstream,
                    lean_project=self.lean_project,
                    no_sandbox=machine.protection.mode == "none",
                    budget=self.budget,
                    cancel=machine.stop,
                )
            verdicts = check_many(self.task, self.path, budget=self.budget, cancel=machine.stop)
        except InputError as error:
            return Verdict("judge_failed", reason=str(error))
        return best_of(verdicts)


@functools.singledispatch
def checked_on(machine: Machine, file: FileCheck) -> tuple[Verdict, float]:
    """The verdict, and the seconds that it took. A cluster has its own way to get them."""
    with machine.lease(file.num_cores):
        started = time.perf_counter()
        return file.verdict(machine), time.perf_counter() - started


@dataclass(frozen=True, slots=True)
class ObjectJudge:
    run: Run
    machine: Machine
    plan: ExamPlan
    budget: float

    def judge(self, stored: StoredGrading, names: Sequence[str]) -> Summary:
        """Check the stored files of these names, and finish the grading."""
        for name in names:
            if reason := self._wrong_kind(stored, name):
                self.add(stored, name, Verdict("invalid", reason=reason))
                continue
            file = FileCheck(
                task=stored.setup.task,
                path=self.run.answer_folder(stored.id, name),
                num_cores=LEAN_CORES if is_lean_name(name) else 1,
                upstream=self.plan.upstream,
                lean_project=self.plan.lean_project,
                budget=self.budget,
            )
            self.add(stored, name, *checked_on(self.machine, file))
        return self.finish(stored)

    def add(self, stored: StoredGrading, name: str, verdict: Verdict, wall_s: float = 0) -> None:
        status, value, reason, exact = verdict.status, verdict.value, verdict.reason, verdict.exact
        self.run.add_record(
            stored.id, Record(name, status, value, reason, exact, wall_s=wall_s), verdict
        )

    def finish(self, stored: StoredGrading) -> Summary:
        names = [record.instance for record in self.run.records(stored.id)]
        verdicts = dict(zip(names, self.run.evidence(stored.id, Verdict), strict=True))
        name, best = max(verdicts.items(), key=lambda item: _rank(item[1]))
        reward = None if best.status == "judge_failed" else earned(best)
        summary = Summary(
            score=reward,
            score_type="original_task_score",
            budget=self.budget,
            reward=reward,
            milestone=best.milestone,
            provisional=any(verdict.status == "undecided" for verdict in verdicts.values()),
            unofficial=self._departures(stored.setup.track, name),
            flags=_flags(stored.setup.track, name, best),
        )
        self.run.finish(stored.id, summary)
        return summary

    def _wrong_kind(self, stored: StoredGrading, name: str) -> str | None:
        task = stored.label.task
        if stored.setup.track != "construction":
            return None if is_lean_name(name) else f"{name} is no Lean file"
        if is_lean_name(name) and not has_lean_statement(task, self.plan.upstream):
            return f"{task} takes a witness, and no Lean file"
        return None

    def _departures(self, track: str, name: str) -> tuple[str, ...]:
        if not is_lean_name(name):
            is_witness = track == "construction" and name != _NO_FILE
            return ("a witness stands in for a Lean proof",) if is_witness else ()
        return self.machine.departures(LEAN_CORES)


class ObjectJob:
    def __init__(self, judge: ObjectJudge, task: SuiteTask, attempt: Path, label: Label) -> None:
        self._judge = judge
        self._files = files_in(attempt)
        self._refusal = _refusal(self._files)
        setup = Setup(
            track=task.track,
            task=task.folder or task.id,
            submission=path_text(attempt),
            protection=judge.machine.protection,
            machine=judge.machine.description(),
        )
        contents = () if self._refusal else ((f.name, digests.of_file(f)) for f in self._files)
        self.stored = judge.run.begin(label, {"the submission": digests.of_each(contents)}, setup)

    def steps(self) -> int:
        summary = self.stored.summary
        return int(summary is None or summary.score is None)

    def most_seconds(self) -> float:
        num_proofs = sum(is_lean_name(file.name) for file in self._files)
        if self._refusal or not num_proofs:
            return 0
        return self.steps() * num_proofs * most_seconds(None)

    def complete(self, progress: Progress) -> Summary:
        judge, stored = self._judge, self.stored
        if stored.summary is not None and not self.steps():
            return stored.summary
        with progress(stored.label.task, 1) as step:
            if self._refusal:
                judge.add(stored, _NO_FILE, Verdict("invalid", reason=self._refusal))
                summary = judge.finish(stored)
            else:
                folder = judge.run.answer_folder(stored.id)
                folder.mkdir(parents=True, exist_ok=True)
                for file in self._files:
                    shutil.copyfile(file, folder / file.name)
                summary = judge.judge(stored, [file.name for file in self._files])
            step()
        return summary


def recheck_objects(judge: ObjectJudge, stored: StoredGrading) -> None:
    names = [each.instance for each in judge.run.records(stored.id) if each.instance != _NO_FILE]
    if names and stored.summary is not None:
        judge.judge(stored, names)


def _refusal(files: Sequence[Path]) -> str | None:
    if not files:
        return "the attempt holds no regular file"
    if len(files) > _MOST_FILES or sum(file.stat().st_size for file in files) > _MOST_BYTES:
        return f"the attempt holds more than {_MOST_FILES} files or {_MOST_BYTES} bytes"
    if not all(file.name.isprintable() and file.name != _NO_FILE for file in files):
        return "a file's name cannot be stored as text"
    return None


def earned(verdict: Verdict) -> float:
    return (verdict.reward or 0.0) if verdict.ok else 0.0


def best_of(verdicts: Sequence[Verdict]) -> Verdict:
    """The one that counts, of those on the witnesses in one file."""
    return max(verdicts, key=_rank, default=Verdict("invalid", reason="the file is empty"))


def _rank(verdict: Verdict) -> tuple[bool, float, bool, bool]:
    """A fault of the judge comes first, since that file might have been the best."""
    status = verdict.status
    return status == "judge_failed", earned(verdict), verdict.ok, status == "undecided"


def _flags(track: str, name: str, verdict: Verdict) -> tuple[Flag, ...]:
    if verdict.ok and verdict.milestone == "record_broken":
        evidence = f"value {verdict.exact or verdict.value}, reward {verdict.reward}"
        return (Flag("record_broken", name, evidence),)
    if track == "open" and earned(verdict) == 1:
        return (Flag("conjecture_solved", name, verdict.reason),)
    return ()
