"""Judges a solver's stored answers again. How each run ended is taken from the store."""

import dataclasses
import os
from pathlib import Path

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import find_solver_task
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._native import Control
from tcsexam_fast._runs.store import Run, StoredGrading
from tcsexam_fast._verify.answers import checking
from tcsexam_fast._verify.answers.graders import Checker
from tcsexam_fast._verify.answers.invocation import answer_files

from .endings import PassResult, combined_verdict, pass_verdict
from .instances import Member, instance_digest
from .plan import public_set
from .results import Evidence, make_record, scored
from .runner import check_outputs, read_outputs
from .stored import stored_evidence, stored_reference


class SolverRecheck:
    """Making one refuses instances that are not those of the run, before anything changes."""

    def __init__(
        self,
        run: Run,
        stored: StoredGrading,
        machine: Machine,
        instances: Path | None,
        budget: float,
    ) -> None:
        self._run, self._stored, self._machine, self._budget = run, stored, machine, budget
        self._task = find_solver_task(stored.setup.task)
        stored_folder = stored.setup.instances
        if stored_folder is None:
            self._folder = public_set(self._task, machine)
        else:
            self._folder = instances or Path(stored_folder)
        pairs = stored_evidence(run, stored)
        self._reference = stored_reference(run, stored, [record for record, _ in pairs])
        self._judged = [evidence for _, evidence in pairs if evidence.passes]
        labels = [each.label for each in self._task.time.passes]
        for evidence in self._judged:
            if [each.label for each in evidence.passes] != labels:
                raise InputError(f"{self._task.id} no longer has the passes that the run graded")
            if instance_digest(self._paths(evidence.member)) != evidence.member.digest:
                raise InputError(
                    f"{self._paths(evidence.member)[0]} is not the instance that the run graded"
                )

    def complete(self) -> None:
        self._machine.each(self._recheck, self._judged, len(self._machine.cores))
        run, stored, reference = self._run, self._stored, self._reference
        if stored.summary is not None:
            summary = dataclasses.replace(stored.summary, budget=self._budget)
            run.finish(
                stored.id, scored(summary, self._task, run.records(stored.id), reference), reference
            )

    def _paths(self, member: Member) -> list[Path]:
        return [self._folder / file for file in member.files]

    def _recheck(self, earlier: Evidence) -> None:
        member, passes = earlier.member, earlier.passes
        try:
            control = Control(self._budget, 1, None, self._machine.stop)
            checker = checking.load(self._task, tuple(self._paths(member)), control)
        except JudgeError as error:
            verdict = Verdict("judge_failed", reason=str(error))
        else:
            passes = [self._recheck_pass(member, checker, each) for each in passes]
            verdict = combined_verdict(self._task, passes, member.anchors)
        evidence = Evidence(member, passes)
        self._run.add_record(self._stored.id, make_record(self._task, verdict, evidence), evidence)

    def _recheck_pass(self, member: Member, checker: Checker, earlier: PassResult) -> PassResult:
        if not earlier.left_answer:
            return earlier
        task = self._task
        folder = self._run.answer_folder(self._stored.id, member.key) / earlier.label
        paths = [folder / name for name in answer_files(task, member.name, earlier.label)]
        if lost := [path for path in paths if not os.path.isfile(path)]:
            raise InputError(f"the run has lost its answer {lost[0]}")
        left = read_outputs(task, paths)
        control = Control(self._budget, 1, None, self._machine.stop)
        verdict = pass_verdict(
            task,
            earlier.usage,
            earlier.limit_s,
            member.anchors.best_known,
            lambda: check_outputs(task, checker, left, dict(member.params), control),
        )
        return dataclasses.replace(earlier, verdict=verdict)
