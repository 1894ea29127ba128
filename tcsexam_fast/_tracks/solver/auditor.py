"""Audits one solver: reads its files, and runs it on relabelled copies of some instances."""

import random
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.printable import number
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.track import ExamContext
from tcsexam_fast._runs.answers import Damaged
from tcsexam_fast._runs.entries import Flag, Record
from tcsexam_fast._runs.notes import Relabelled
from tcsexam_fast._runs.store import Run, StoredGrading
from tcsexam_fast._solver.build import BuildJob
from tcsexam_fast._solver.copying import copy_folder
from tcsexam_fast._solver.instances import InstanceSet, Member, instance_digest, read_member
from tcsexam_fast._solver.kept import stored_build, stored_conditions, stored_submission
from tcsexam_fast._solver.memorised import memorised
from tcsexam_fast._solver.recheck import graded_instances
from tcsexam_fast._solver.relabel import relabelled
from tcsexam_fast._solver.runner import RunJob, answer_path
from tcsexam_fast._solver.stored import stored_evidence
from tcsexam_fast._solver.submission import Submission
from tcsexam_fast._verify.answers.invocation import answer_files
from tcsexam_fast._verify.answers.task import find_solver_task, gain

# A copy is far worse if the solver fails on it, or loses one of these shares.
_MAX_SHARE_OF_VALUE = 0.1
_MAX_SHARE_OF_LEAD = 0.5
_SMALL_BYTES = 32 << 20


class SolverAuditor:
    def __init__(self, run: Run, stored: StoredGrading, exam: ExamContext) -> None:
        self._run, self._stored, self._exam = run, stored, exam
        self._task = find_solver_task(stored.setup.task)

    def copy_submission(self, folder: Path) -> None:
        path = self._submission().path
        folder.mkdir()
        if path.is_dir():
            copy_folder(path, folder)
        else:
            shutil.copy(path, folder)

    def flags(self, num_relabelled: int) -> Iterator[Flag]:
        submission = self._submission()
        if submission.refusal:
            return
        pairs = [(record, each.member) for record, each in stored_evidence(self._run, self._stored)]
        folder = graded_instances(self._task, self._run, self._stored, self._exam)
        instances = InstanceSet(folder, [member for _, member in pairs], None, [])
        for member in instances.members:
            if instance_digest(instances.paths(member)) != member.digest:
                raise InputError(f"{folder / member.files[0]} is not the instance that was graded")
        solved = [(record, member) for record, member in pairs if record.status == "ok"]
        paths = {member.key: instances.paths(member) for member in instances.members}
        answers = {member.key: self._answer(member) for _, member in solved}
        yield from memorised(submission.path, paths, answers)
        if self._task.instance.graph:
            # A table of answers shows most where the solver did best.
            solved.sort(
                key=lambda pair: (
                    paths[pair[1].key][0].stat().st_size > _SMALL_BYTES,
                    -(pair[0].baseline_score or 0),
                )
            )
            yield from self._try_copies(submission, instances, solved[:num_relabelled])

    def _submission(self) -> Submission:
        return stored_submission(self._task, self._run, self._stored)

    def _answer(self, member: Member) -> bytes:
        label = self._task.time.passes[0].label
        path = answer_path(member, label, answer_files(self._task, member.name, label)[0])
        try:
            return (self._run.answer(self._stored.id, path) or (b"",))[0]
        except Damaged as error:
            raise InputError(str(error)) from None

    def _try_copies(
        self, submission: Submission, instances: InstanceSet, chosen: list[tuple[Record, Member]]
    ) -> Iterator[Flag]:
        """An instance that an earlier audit has tried is not run again."""
        label, build = self._stored.label, None
        tried = {each.instance: each for each in self._run.notes(Relabelled).get(str(label), ())}
        try:
            for record, member in chosen:
                if (outcome := tried.get(member.key)) is None:
                    build = build or self._build(submission, instances)
                    outcome = self._try_copy(build, instances, record, member)
                    self._run.add_note(label, outcome)
                if outcome.is_far_worse:
                    reached = number(outcome.value) if outcome.status == "ok" else outcome.status
                    evidence = f"A = {number(record.value)}, but {reached} on a relabelled copy"
                    yield Flag("worse_relabelled", member.key, evidence)
        finally:
            if build:
                self._exam.executor.discard(build.group)

    def _build(self, submission: Submission, instances: InstanceSet) -> BuildJob:
        running, executor = self._exam.running, self._exam.executor
        return stored_build(
            self._task, submission, self._stored, running, executor, instances.files
        )

    def _try_copy(
        self, build: BuildJob, instances: InstanceSet, record: Record, member: Member
    ) -> Relabelled:
        """A solver that now does as badly on the instance itself is only erratic."""
        graph_format, paths = self._task.instance.graph, instances.paths(member)
        assert graph_format is not None
        content = bytes(read_member(member, paths)[0])
        path = self._exam.executor.new_folder("relabelled") / "copy"
        path.write_bytes(relabelled(content, graph_format, random.Random(member.digest)))
        copy = replace(member, name="copy", digest=instance_digest([path]))
        verdict = self._verdict(build, copy, [path], record)
        path.unlink()
        is_far_worse = self._is_far_worse(record, verdict) and not self._is_far_worse(
            record, self._verdict(build, member, paths, record)
        )
        return Relabelled(member.key, verdict.status, verdict.value, is_far_worse)

    def _verdict(
        self, build: BuildJob, member: Member, paths: list[Path], record: Record
    ) -> Verdict:
        executor = self._exam.executor
        conditions = stored_conditions(self._stored, executor)
        limit_s = record.limit_s if self._task.time.pool else conditions.limit_s
        verdict = executor.run(RunJob(build, conditions, member, paths, limit_s)).verdict
        if verdict.status in ("judge_failed", "undecided"):
            raise JudgeError(f"the relabelled copy of {record.instance}: {verdict.reason}")
        return verdict

    def _is_far_worse(self, record: Record, verdict: Verdict) -> bool:
        rules, value = self._task.scoring, record.value
        if not verdict.ok or rules.kind == "solve" or value is None or verdict.value is None:
            return not verdict.ok
        loss = gain(rules.direction, value, verdict.value)
        lead = 0 if record.baseline is None else gain(rules.direction, value, record.baseline)
        # One unit, such as a colour, is within what any search varies.
        is_lead_lost = lead > 0 and loss > _MAX_SHARE_OF_LEAD * lead
        return loss > 1 and (is_lead_lost or loss > _MAX_SHARE_OF_VALUE * abs(value))
