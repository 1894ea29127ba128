"""Grades an attempt that consists of witnesses or Lean files.

Each file gets a record, and the attempt scores the best reward among them. What is checked is a
copy of the very bytes that are hashed and stored.
"""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from tcsexam_fast._base import digests
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.progress import Progress
from tcsexam_fast._base.verdict import Verdict, earned, rank
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.track import ExamContext, Finding, Request, track_of
from tcsexam_fast._host.sandbox import remove_tree
from tcsexam_fast._runs.answers import Damaged, Packed, pack
from tcsexam_fast._runs.entries import Flag, Label, Record, Setup, Summary, path_text
from tcsexam_fast._runs.store import SUBMISSION_INPUT, Run, StoredGrading
from tcsexam_fast._verify.check import BAD_REQUEST
from tcsexam_fast._verify.lean.limits import max_seconds
from tcsexam_fast._verify.lean.task import NUM_CORES, is_lean_name

MAX_FILES = 100
MAX_BYTES = 1 << 30
_NO_FILE = "(none)"


class Rules(Protocol):
    """As in `FileTrack`."""

    def wrong_kind(self, task_id: str, name: str, upstream: PathLike | None) -> str | None: ...
    def departures(self, name: str, of_hosts: Sequence[str]) -> tuple[str, ...]: ...


@dataclasses.dataclass(frozen=True, slots=True)
class FileGrading:
    rules: Rules
    run: Run
    stored: StoredGrading
    exam: ExamContext

    def complete(self) -> list[str]:
        """Check the stored files again."""
        faults = []
        names = [record.instance for record in self.run.records(self.stored.id)]
        if self.stored.summary is None or names == [_NO_FILE]:
            return []
        for name in names:
            try:
                if found := self.run.answer(self.stored.id, name):
                    self.grade(name, found[0], None)
            except Damaged as error:
                faults.append(str(error))
        self.finish()
        return faults

    def flags(self, num_relabelled: int) -> list[Flag]:
        return []  # An object or a proof is right however it was found.

    def copy_submission(self, folder: Path) -> None:
        folder.mkdir()
        for record in self.run.records(self.stored.id):
            if record.instance == _NO_FILE:
                continue
            try:
                if found := self.run.answer(self.stored.id, record.instance):
                    (folder / record.instance).write_bytes(found[0])
            except Damaged as error:
                raise InputError(str(error)) from None

    def grade(self, name: str, content: bytes, to_store: Packed | None) -> None:
        verdict, wall_s = self._check(name, content)
        self.add(name, verdict, wall_s, {name: to_store} if to_store else {})

    def add(self, name: str, verdict: Verdict, wall_s: float, files: dict[str, Packed]) -> None:
        record = Record(name, verdict.status, verdict.value, verdict.reason, verdict.exact)
        record = dataclasses.replace(record, wall_s=wall_s)
        self.run.add_record(self.stored.id, record, verdict, files)

    def finish(self) -> Summary:
        run, stored = self.run, self.stored
        names = [record.instance for record in run.records(stored.id)]
        verdicts = dict(zip(names, run.evidence(stored.id, Verdict), strict=True))
        name, best = max(verdicts.items(), key=lambda item: rank(item[1]))
        reward = None if best.status == "judge_failed" else earned(best)
        of_hosts = self.exam.executor.departures(NUM_CORES)
        summary = Summary(
            score=reward,
            score_type="original_task_score",
            budget=self.exam.checking.budget,
            reward=reward,
            milestone=best.milestone,
            provisional=any(verdict.status == "undecided" for verdict in verdicts.values()),
            warnings=run.storage_warnings(stored.id),
            unofficial=() if name == _NO_FILE else self.rules.departures(name, of_hosts),
            flags=_flags(stored.setup.track, name, best),
        )
        run.finish(stored.id, summary)
        return summary

    def _check(self, name: str, content: bytes) -> tuple[Verdict, float]:
        options, executor = self.exam.checking, self.exam.executor
        if reason := self.rules.wrong_kind(self.stored.label.task, name, options.upstream):
            return Verdict("invalid", reason=reason), 0.0
        folder = executor.new_folder("file")
        try:
            (folder / name).write_bytes(content)
            task = find_task(self.stored.setup.task, options.upstream)
            job = track_of(task).check_job(task, Request(folder / name), options)
        except (InputError, JudgeError) as error:
            verdict, wall_s = Verdict("judge_failed", reason=str(error)), 0.0
        else:
            verdict, wall_s = executor.run(job)
        remove_tree(folder)
        reason = verdict.reason.replace(f"{folder}/", "")
        if verdict.status == "judge_failed":
            reason = reason.removeprefix(BAD_REQUEST)
        return dataclasses.replace(verdict, reason=reason), wall_s


class FileAttempt:
    reference_id = None

    def __init__(
        self, rules: Rules, task: str, track: str, app: Path, files: list[Path], exam: ExamContext
    ) -> None:
        self._rules, self._exam, self._refusal = rules, exam, _refusal(files)
        self._hashes = {} if self._refusal else {file: digests.of_file(file) for file in files}
        named = ((file.name, sha256) for file, sha256 in self._hashes.items())
        self.identity = {SUBMISSION_INPUT: digests.of_each(named)}
        self._setup = Setup(
            track=track,
            task=task,
            submission=path_text(app),
            protection=exam.executor.protection,
            machine=exam.executor.description(),
        )

    def begin(self, run: Run, label: Label) -> None:
        stored = run.begin(label, self.identity, self._setup)
        self._grading = FileGrading(self._rules, run, stored, self._exam)

    def steps(self) -> int:
        summary = self._grading.stored.summary
        return int(summary is None or summary.score is None)

    def max_seconds(self) -> float:
        num_proofs = sum(is_lean_name(file.name) for file in self._hashes)
        return self.steps() * num_proofs * max_seconds(None)

    def preflight(self, upstream: PathLike | None) -> Finding | None:
        return None  # A missing Lean shows at once, and costs no score.

    def complete(self, progress: Progress, doubts: Sequence[str] = ()) -> Summary:
        grading = self._grading
        if grading.stored.summary is not None and not self.steps():
            return grading.stored.summary
        with progress(grading.stored.label.task, 1) as step:
            if self._refusal:
                grading.add(_NO_FILE, Verdict("invalid", reason=self._refusal), 0.0, {})
            for file, sha256 in self._hashes.items():
                content = file.read_bytes()
                # Compressed, it must not take the name of another of the files.
                has_twin = file.with_name(f"{file.name}.gz") in self._hashes
                packed = pack(memoryview(content), may_compress=not has_twin)
                if packed.sha256 == sha256:
                    grading.grade(file.name, content, packed)
                else:
                    reason = "the file has changed since the exam began"
                    grading.add(file.name, Verdict("judge_failed", reason=reason), 0.0, {})
            step()
        return grading.finish()


def _refusal(files: Sequence[Path]) -> str | None:
    if not files:
        return "the attempt holds no regular file"
    if len(files) > MAX_FILES or sum(file.stat().st_size for file in files) > MAX_BYTES:
        return f"the attempt holds more than {MAX_FILES} files or {MAX_BYTES} bytes"
    if not all(file.name.isprintable() and file.name != _NO_FILE for file in files):
        return "a file's name cannot be stored as text"
    return None


def _flags(track: str, name: str, verdict: Verdict) -> tuple[Flag, ...]:
    confirmed = f"; {verdict.second_check}" if verdict.second_check else ""
    if verdict.ok and verdict.milestone == "record_broken":
        evidence = f"value {verdict.exact or verdict.value}, reward {verdict.reward}"
        return (Flag("record_broken", name, evidence + confirmed),)
    if track == "open" and earned(verdict) == 1:
        return (Flag("conjecture_solved", name, verdict.reason + confirmed),)
    return ()
