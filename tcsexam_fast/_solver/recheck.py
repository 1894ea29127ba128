"""Judges a solver's stored answers again. How each run ended is taken from the store."""

import dataclasses
from pathlib import Path

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.track import ExamContext
from tcsexam_fast._native import Control, Text
from tcsexam_fast._runs.answers import Damaged
from tcsexam_fast._runs.store import Run, StoredGrading
from tcsexam_fast._verify.answers import checking
from tcsexam_fast._verify.answers.graders import Checker
from tcsexam_fast._verify.answers.invocation import answer_files
from tcsexam_fast._verify.answers.task import SolverTask, find_solver_task

from .baselines import grader_failed
from .endings import PassResult, combined_verdict, pass_verdict
from .instances import Member, instance_digest, read_member
from .plan import public_set_of
from .results import Evidence, make_record, scored
from .runner import answer_path, check_outputs
from .stored import stored_evidence, stored_reference


def graded_instances(task: SolverTask, run: Run, stored: StoredGrading, exam: ExamContext) -> Path:
    """Where they lie now."""
    if stored.setup.instances is None:
        return public_set_of(task, run, stored, exam.executor)
    if (moved := exam.running.instances) is not None:
        return Path(moved, stored.label.task if exam.suite else "")
    return Path(stored.setup.instances)


class SolverRecheck:
    """Making one refuses instances that are not those of the run, before anything changes."""

    def __init__(self, run: Run, stored: StoredGrading, exam: ExamContext) -> None:
        self._run, self._stored = run, stored
        self._executor, self._budget = exam.executor, exam.checking.budget
        self._task = find_solver_task(stored.setup.task)
        self._folder = graded_instances(self._task, run, stored, exam)
        pairs = stored_evidence(run, stored)
        self._reference = stored_reference(run, stored, [record for record, _ in pairs])
        self._members = [evidence.member for _, evidence in pairs]
        self._judged = [evidence for _, evidence in pairs if evidence.passes]
        self._faults: list[str] = []
        labels = [each.label for each in self._task.time.passes]
        for evidence in self._judged:
            if [each.label for each in evidence.passes] != labels:
                raise InputError(f"{self._task.id} no longer has the passes that the run graded")
            if instance_digest(self._paths(evidence.member)) != evidence.member.digest:
                raise InputError(
                    f"{self._paths(evidence.member)[0]} is not the instance that the run graded"
                )

    def complete(self) -> list[str]:
        self._executor.each(self._recheck, self._judged, self._executor.num_cores)
        run, stored, reference = self._run, self._stored, self._reference
        if stored.summary is not None:
            summary = dataclasses.replace(stored.summary, budget=self._budget)
            summary = scored(summary, self._task, run.records(stored.id), reference, self._members)
            run.finish(stored.id, summary, reference)
        return sorted(self._faults)

    def _paths(self, member: Member) -> list[Path]:
        return [self._folder / file for file in member.files]

    def _recheck(self, earlier: Evidence) -> None:
        task, member, passes = self._task, earlier.member, earlier.passes
        control = Control(self._budget, 1, None, self._executor.stop)
        try:
            checker = checking.parse(task, read_member(member, self._paths(member)), control)
            passes = [self._recheck_pass(member, checker, control, each) for each in passes]
            verdict = combined_verdict(task, passes, member.anchors)
        except JudgeError as error:
            verdict = Verdict("judge_failed", reason=str(error))
        except Damaged as error:
            self._faults.append(str(error))
            return
        if grader_failed(verdict):  # Only a run of the baseline could tell whose fault that is.
            if not any(grader_failed(each.verdict) for each in earlier.passes):
                self._faults.append(f"{member.key}: {verdict.reason}")
        elif member.anchors.baseline_known:
            evidence = Evidence(member, passes)
            record = make_record(task, verdict, evidence, self._stored.setup.seed)
            self._run.add_record(self._stored.id, record, evidence)

    def _recheck_pass(
        self, member: Member, checker: Checker, control: Control, earlier: PassResult
    ) -> PassResult:
        if not earlier.left_answer:
            return earlier
        task, left, is_hashed = self._task, [], True
        for name in answer_files(task, member.name, earlier.label):
            path = answer_path(member, earlier.label, name)
            if (found := self._run.answer(self._stored.id, path)) is None:
                return earlier
            left.append(Text(name, found[0]))
            is_hashed &= found[1]
        verdict = pass_verdict(
            task,
            earlier.usage,
            earlier.limit_s,
            member.anchors.best_known,
            lambda: check_outputs(task, checker, left, dict(member.params), control),
        )
        before = earlier.verdict
        if not is_hashed and before.ok and (verdict.status, verdict.value) != ("ok", before.value):
            raise Damaged(
                f"{self._run.answer_folder(self._stored.id, member.key)} was accepted and is now "
                f"{verdict.status} ({verdict.reason or verdict.value}); format 1 kept no hash that "
                "could show it to be intact, so grade the solver afresh"
            )
        return dataclasses.replace(earlier, verdict=verdict)
