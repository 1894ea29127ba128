"""`grade`: builds a solver, runs it on each instance, stores the verdicts and scores them."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import _host, _sandbox
from .._catalogue import find_solver_task
from .._errors import InputError
from .._files import PathLike
from .._machine import Machine
from .._native import Cancellation
from .._progress import progress_bar
from .._store import Label, Run, new_run_folder
from .._verdict import Verdict
from . import scores
from .baselines import BaselineCache, anchored
from .build import Build, Program, build
from .endings import PassResult
from .instances import Member
from .plan import Plan, make_plan
from .results import Grading, Record
from .runner import Runner
from .submission import Submission, baseline_of
from .task import SolverTask


def grade(
    task: PathLike,
    submission: PathLike,
    *,
    instances: PathLike | None = None,
    anchors: PathLike | None = None,
    reference: PathLike | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    out: PathLike | None = None,
    budget: float = 1.0,
    relocate: bool = False,
    no_sandbox: bool = False,
    cgroup: PathLike | None = None,
    progress: bool = False,
    cancel: Cancellation | None = None,
) -> Grading:
    """Grade a folder, an executable, a C++ or Python file, or "baseline".

    The run is stored in `out`. If that holds an unfinished run of the same grading, it is carried
    on. Raises InputError for wrong arguments or data, and JudgeError if the host cannot confine a
    solver or store the run. docs/solvers.md explains each argument.
    """
    found = find_solver_task(task)
    with Machine(no_sandbox=no_sandbox, cgroup=cgroup, cancel=cancel) as machine:
        plan = make_plan(
            found,
            submission,
            machine,
            instances=instances,
            anchors=anchors,
            reference=reference,
            time_limit=time_limit,
            jobs=jobs,
            budget=budget,
            relocate=relocate,
            out=_host.runs_folder() if out is None else Path(out),
        )
        with Run(new_run_folder(found.id) if out is None else out) as run:
            label = Label(found.id)
            if set(run.labels()) - {label}:
                raise InputError(f"the run {run.folder} holds other gradings; name a new folder")
            return GradingInProgress(plan, machine, run, label, progress).complete()


class GradingInProgress:
    """Brings one grading of a run from wherever it stands to its end."""

    def __init__(
        self, plan: Plan, machine: Machine, run: Run, label: Label, progress: bool
    ) -> None:
        self._plan = plan
        self._task = plan.task
        self._machine = machine
        self._run = run
        self._progress = progress
        self._id = run.begin(label, plan.identity(), plan.setup(machine))
        self._warnings = list(plan.warnings)

    def complete(self) -> Grading:
        # A fault of the judge is no result, so that instance is tried again.
        spent_s = {
            record.instance: record.wall_s
            for record in self._run.records(self._id, Record)
            if record.baseline_score is not None
        }
        members = [m for m in self._plan.instances.members if m.key not in spent_s]
        built = self._build(self._plan.submission)
        if built.warning:
            self._warnings.append(built.warning)
        if isinstance(built.outcome, Verdict):
            for member in members:
                self._store(member, built.outcome, [])
        else:
            if not self._plan.submission.is_baseline:
                members = self._with_baselines(members)
            self._run_solver(built.outcome, members, sum(spent_s.values()))
        return self._conclude(built.log)

    def _build(self, submission: Submission) -> Build:
        builds: list[Build] = []
        self._machine.each(
            lambda each: builds.append(build(self._task, each, self._machine)), [submission], 1
        )
        return builds[0]

    def _runner(self, program: Program) -> Runner:
        plan = self._plan
        return Runner(
            plan.task, plan.instances.folder, program, self._machine, plan.memory_mb, plan.budget
        )

    def _with_baselines(self, members: list[Member]) -> list[Member]:
        plan = self._plan
        unknown = [member for member in members if not member.anchors.baseline_known]
        if not unknown:
            return members
        with BaselineCache(self._task, plan.task_digest, plan.limit_s) as cache:
            verdicts = {m.key: verdict for m in unknown if (verdict := cache.get(m))}
            if uncached := [member for member in unknown if member.key not in verdicts]:
                verdicts |= self._run_baseline(uncached, cache)
        if failed := [key for key, verdict in verdicts.items() if not verdict.ok]:
            self._warnings.append(
                f"the baseline has no valid answer on {len(failed)} instance(s), "
                f"such as {failed[0]}: {verdicts[failed[0]].reason}"
            )
        return [
            anchored(self._task, m, verdicts[m.key]) if m.key in verdicts else m for m in members
        ]

    def _run_baseline(self, members: list[Member], cache: BaselineCache) -> dict[str, Verdict]:
        built = self._build(baseline_of(self._task))
        if isinstance(built.outcome, Verdict):
            fault = Verdict("judge_failed", reason=f"{built.outcome.reason} {built.log}".strip())
            return {member.key: fault for member in members}
        runner = self._runner(built.outcome)
        verdicts = {}
        with progress_bar("baseline", len(members), self._progress) as step:

            def run_one(member: Member) -> None:
                verdicts[member.key], _ = runner.run(member, self._plan.limit_s, None)
                cache.put(member, verdicts[member.key])
                step()

            self._machine.each(run_one, members, self._plan.workers)
        return verdicts

    def _run_solver(self, program: Program, members: list[Member], spent_s: float) -> None:
        plan, is_pool = self._plan, self._task.time.pool
        runner = self._runner(program)
        pool_left_s = plan.limit_s * len(plan.instances.members) - spent_s

        def run_one(member: Member) -> None:
            nonlocal pool_left_s
            limit_s = pool_left_s if is_pool else plan.limit_s
            if limit_s > 0:
                keep_in = self._run.answer_folder(self._id, member.key)
                _sandbox.remove_tree(keep_in)
                verdict, passes = runner.run(member, limit_s, keep_in)
            else:
                verdict, passes = Verdict("timeout", reason="not started: the pool is empty"), []
            if plan.submission.is_baseline and not member.anchors.baseline_known:
                member = anchored(self._task, member, verdict)
            record = self._store(member, verdict, passes)
            if is_pool:
                pool_left_s -= record.wall_s
            step()

        with progress_bar(self._task.id, len(members), self._progress) as step:
            self._machine.each(run_one, members, 1 if is_pool else plan.workers)

    def _store(self, member: Member, verdict: Verdict, passes: Sequence[PassResult]) -> Record:
        record = make_record(self._task, member, verdict, passes)
        self._run.add_record(self._id, member.key, record, passes)
        return record

    def _conclude(self, build_log: str) -> Grading:
        records = tuple(self._run.records(self._id, Record))
        totals = scores.total_scores(self._task.scoring, records, self._plan.reference)
        summary: dict[str, Any] = dataclasses.asdict(totals) | {
            "provisional": any(record.status == "undecided" for record in records),
            "build_log": build_log,
            "warnings": tuple(self._warnings),
            "unofficial": self._plan.unofficial,
        }
        self._run.finish(self._id, summary)
        return Grading(
            task=self._task.id,
            protection=self._machine.protection,
            run=self._run.folder,
            records=records,
            **summary,
        )


def make_record(
    task: SolverTask, member: Member, verdict: Verdict, passes: Sequence[PassResult]
) -> Record:
    record = Record(
        instance=member.key,
        status=verdict.status,
        value=verdict.value,
        reason=verdict.reason,
        exact=verdict.exact,
        baseline=member.anchors.baseline,
        best_known=member.anchors.best_known,
        baseline_score=scores.instance_baseline_score(task.scoring, verdict, member.anchors),
    )
    if not passes:
        return record
    telling = next((each for each in passes if not each.verdict.ok), passes[-1]).usage
    return dataclasses.replace(
        record,
        limit_s=sum(each.limit_s for each in passes),
        wall_s=sum(each.usage.wall_s for each in passes),
        cpu_s=sum(each.usage.cpu_s for each in passes),
        peak_mb=max(each.usage.peak_mb for each in passes),
        exit_code=telling.exit_code,
        signal=telling.signal,
        stderr=telling.stderr_tail,
    )
