"""Brings one solver's grading from wherever it stands in a run to its end."""

import math
from collections.abc import Sequence

from tcsexam_fast._base import digests
from tcsexam_fast._base.progress import Progress
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._host.sandbox import remove_tree
from tcsexam_fast._runs.entries import Label, Record, Summary
from tcsexam_fast._runs.store import Run
from tcsexam_fast._verify.answers.invocation import deadlines

from .baselines import BaselineCache, anchored
from .built import RunOne, built_on
from .endings import PassResult
from .instances import Member
from .plan import Plan
from .results import Evidence, make_record, scored
from .submission import Submission, baseline_of

BASELINE_STAGE = "baseline"


class SolverJob:
    def __init__(
        self, plan: Plan, submission: Submission, machine: Machine, run: Run, label: Label
    ) -> None:
        self._plan = plan
        self._task = plan.task
        self._submission = submission
        self._machine = machine
        self._run = run
        self.stored = run.begin(
            label, plan.identity(submission, machine), plan.setup(submission, machine)
        )
        # A fault of the judge is no result, so that instance is tried again.
        spent_s = {
            record.instance: record.wall_s
            for record in run.records(self.stored.id)
            if record.baseline_score is not None
        }
        self._pending = [m for m in plan.instances.members if m.key not in spent_s]
        self._pool_left_s = plan.limit_s * len(plan.instances.members) - sum(spent_s.values())
        earlier = self.stored.summary
        self._warnings = list(earlier.warnings if earlier else plan.warnings)
        self._build_log = earlier.build_log if earlier else ""

    def steps(self) -> int:
        """How many records are still to be made."""
        return len(self._pending)

    def most_seconds(self) -> float:
        """The most that building and running can still take. Checking comes on top."""
        if not self._pending:
            return 0.0
        plan, rules = self._plan, self._task.time
        one_s = sum(deadlines(self._task, plan.limit_s * each.scale)[1] for each in rules.passes)

        def in_parallel_s(count: int) -> float:
            return self._task.build.limit_s + math.ceil(count / plan.workers) * one_s

        unknown = len(self._without_baseline())
        pool_s = self._task.build.limit_s + max(self._pool_left_s, 0)
        own_s = pool_s if rules.pool else in_parallel_s(len(self._pending))
        return own_s + (in_parallel_s(unknown) if unknown else 0)

    def complete(self, progress: Progress) -> Summary:
        if self._pending:
            self._grade_pending(progress)
            self._pending = []
        plan = self._plan
        unscored = Summary(
            score=None,
            score_type="half_baseline_score",
            budget=plan.budget,
            build_log=self._build_log,
            warnings=tuple(dict.fromkeys(self._warnings)),
            unofficial=plan.unofficial,
        )
        summary = scored(unscored, self._task, self._run.records(self.stored.id), plan.reference)
        self._run.finish(self.stored.id, summary, plan.reference)
        return summary

    def _grade_pending(self, progress: Progress) -> None:
        with built_on(self._machine, self._plan, self._submission) as built:
            self._build_log = built.log
            if built.failure is None:
                self._find_baselines(progress)
            with progress(self._task.id, len(self._pending)) as step:

                def grade_one(member: Member, run_one: RunOne) -> None:
                    self._grade_one(member, run_one)
                    step()

                if built.failure is None:
                    built.each(grade_one, self._pending, in_turn=self._task.time.pool)
                else:
                    for member in self._pending:
                        self._store(member, built.failure, [])
                        step()
            self._warnings += built.warnings

    def _grade_one(self, member: Member, run_one: RunOne) -> None:
        is_pool = self._task.time.pool
        limit_s = self._pool_left_s if is_pool else self._plan.limit_s
        if limit_s <= 0:
            self._store(member, Verdict("timeout", reason="not started: the pool is empty"), [])
        else:
            keep_in = None
            if self._run.is_stored:
                keep_in = self._run.answer_folder(self.stored.id, member.key)
                remove_tree(keep_in)
            record = self._store(member, *run_one(member, limit_s, keep_in))
            if is_pool:
                self._pool_left_s -= record.wall_s

    def _store(self, member: Member, verdict: Verdict, passes: Sequence[PassResult]) -> Record:
        if self._submission.is_baseline and not member.anchors.baseline_known:
            member = anchored(self._task, member, verdict)
        evidence = Evidence(member, passes)
        record = make_record(self._task, verdict, evidence)
        self._run.add_record(self.stored.id, record, evidence)
        return record

    def _without_baseline(self) -> list[Member]:
        if self._submission.is_baseline:
            return []
        return [member for member in self._pending if not member.anchors.baseline_known]

    def _find_baselines(self, progress: Progress) -> None:
        plan = self._plan
        unknown = self._without_baseline()
        if not unknown:
            return
        with plan.baseline_turn:
            if new := [member for member in unknown if member.key not in plan.baselines]:
                # What a baseline reaches in its time depends on the processor that runs it.
                processor = self._machine.description()["processor"]
                conditions = digests.of_values(plan.task_digest, processor)
                with BaselineCache(self._task, conditions, plan.limit_s) as cache:
                    plan.baselines.update({m.key: found for m in new if (found := cache.get(m))})
                    if uncached := [member for member in new if member.key not in plan.baselines]:
                        plan.baselines.update(self._run_baseline(uncached, cache, progress))
        verdicts = {member.key: plan.baselines[member.key] for member in unknown}
        if failed := [key for key, verdict in verdicts.items() if not verdict.ok]:
            self._warnings.append(
                f"the baseline has no valid answer on {len(failed)} instance(s), "
                f"such as {failed[0]}: {verdicts[failed[0]].reason}"
            )
        self._pending = [
            anchored(self._task, member, verdicts[member.key]) if member.key in verdicts else member
            for member in self._pending
        ]

    def _run_baseline(
        self, members: list[Member], cache: BaselineCache, progress: Progress
    ) -> dict[str, Verdict]:
        with built_on(self._machine, self._plan, baseline_of(self._task)) as built:
            if built.failure:
                reason = f"{built.failure.reason} {built.log}".strip()
                return {member.key: Verdict("judge_failed", reason=reason) for member in members}
            verdicts = {}
            with progress(BASELINE_STAGE, len(members)) as step:

                def find_one(member: Member, run_one: RunOne) -> None:
                    verdicts[member.key], _ = run_one(member, self._plan.limit_s, None)
                    cache.put(member, verdicts[member.key])
                    step()

                built.each(find_one, members)
            return verdicts
