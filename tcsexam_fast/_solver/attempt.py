"""Brings one solver's grading from wherever it stands in a run to its end."""

import dataclasses
import math
import shutil
import threading
from collections.abc import Sequence

from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.progress import Progress
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._base.writing import replacing_folder
from tcsexam_fast._catalogue.track import Finding
from tcsexam_fast._runs.entries import Label, Record, Summary
from tcsexam_fast._runs.store import Run
from tcsexam_fast._verify.answers.invocation import deadlines

from .baselines import anchored, blamed, grader_failed, is_conclusive
from .build import BuildJob, BuildReport
from .instances import Member
from .kept import keep, kept_path
from .plan import Plan
from .preflight import STARTER, try_starter
from .results import Evidence, make_record, scored
from .runner import RunJob, RunResult
from .submission import Submission


class SolverAttempt:
    def __init__(self, plan: Plan, submission: Submission, shared: BuildJob | None = None) -> None:
        """`shared` is a build of the submission that other gradings use too."""
        plan.require_fair(submission)
        self.plan = plan
        self.submission = submission
        self.identity = plan.identity(submission)
        self.reference_id = plan.reference.id if plan.reference else None
        self._build = shared or plan.build_of(submission)
        self._is_shared = shared is not None
        self._storing = threading.Lock()
        self._task = plan.task

    def begin(self, run: Run, label: Label) -> None:
        plan = self.plan
        self._run = run
        shown = self.submission
        if run.is_stored and shown.path.is_relative_to(plan.executor.scratch):
            shown = dataclasses.replace(shown, path=kept_path(run, shown))  # It was given as bytes.
        self.stored = run.begin(label, self.identity, plan.setup(shown))
        kept = run.instances_folder(self._task.id)
        if plan.is_generated and run.is_stored and not kept.exists():
            with replacing_folder(kept) as draft:
                shutil.copytree(plan.instances.folder, draft)
        # A fault of the judge is no result, so that instance is tried again.
        done = [each for each in run.records(self.stored.id) if each.baseline_score is not None]
        keys = {record.instance for record in done}
        self._pending = [member for member in plan.instances.members if member.key not in keys]
        self._pool_left_s = plan.conditions.limit_s * len(plan.instances.members)
        self._pool_left_s -= sum(map(_charged_s, done))
        earlier = self.stored.summary
        self._warnings = list(earlier.warnings if earlier else plan.warnings)
        if run.is_stored and self._pending and (warning := keep(run, self.submission)):
            self._warnings.append(warning)
        self._build_log = earlier.build_log if earlier else ""
        self._doubts = [r for r in earlier.unofficial if r.startswith(STARTER)] if earlier else []

    def steps(self) -> int:
        return len(self._pending)

    def max_seconds(self) -> float:
        """Runs that are repeated, for a disturbance or a slow baseline, come on top."""
        if not self._pending:
            return 0.0
        task, executor, conditions = self._task, self.plan.executor, self.plan.conditions
        one_s = sum(deadlines(task, conditions.limit_s * p.scale)[1] for p in task.time.passes)
        fitting = executor.max_parallel(conditions.cores, conditions.memory_mb)
        at_once = min(executor.jobs or fitting, fitting)

        def in_parallel_s(count: int) -> float:
            return task.build.limit_s + math.ceil(count / at_once) * one_s

        unknown = len(self._without_baseline())
        pool_s = task.build.limit_s + max(self._pool_left_s, 0)
        own_s = pool_s if task.time.pool else in_parallel_s(len(self._pending))
        return own_s + (in_parallel_s(unknown) if unknown else 0)

    def preflight(self, upstream: PathLike | None) -> Finding | None:
        return None if self.plan.is_generated else try_starter(self.plan, upstream)

    def complete(self, progress: Progress, doubts: Sequence[str] = ()) -> Summary:
        plan, run, grading = self.plan, self._run, self.stored.id
        if self._pending:
            self._grade_pending(progress)
        self._warnings += plan.executor.warnings(self._build.group)
        if not self._is_shared:
            plan.executor.discard(self._build.group)
        self._warnings += run.storage_warnings(grading)
        unscored = Summary(
            score=None,
            score_type="half_baseline_score",
            budget=plan.conditions.budget,
            build_log=self._build_log,
            warnings=tuple(dict.fromkeys(self._warnings)),
            unofficial=(*plan.unofficial, *self._departures(), *(self._doubts or doubts)),
        )
        records, members = run.records(grading), plan.instances.members
        summary = scored(unscored, self._task, records, plan.reference, members)
        run.finish(grading, summary, plan.reference)
        return summary

    def _departures(self) -> list[str]:
        """A solver that did without a promised tool might have done better with it."""
        passes = (p for each in self._run.evidence(self.stored.id, Evidence) for p in each.passes)
        tools = sorted({tool for each in passes for tool in each.usage.sought})
        return [f"the solver asked for {tool}, which this host lacks" for tool in tools]

    def start(self, progress: Progress) -> list[Member]:
        """Build it, and return the instances that are left to `grade_one`, each with its B."""
        if not self._pending:
            return []
        if refusal := self.submission.refusal:
            report = BuildReport(Verdict("build_failed", reason=refusal))
        else:
            report = self.plan.executor.run(self._build)
        self._build_log = report.log
        self._warnings += [report.warning] if report.warning else []
        members: list[Member] = []
        if report.failure:
            ended = [RunResult(member, report.failure) for member in self._pending]
        else:
            members, ended = self._anchored(progress)
        for result in ended:
            self._store(result)
        self._pending = []
        return members

    def grade_one(self, member: Member) -> None:
        """Safe from many threads. In a pool, the instances must come one after another."""
        if self._task.time.pool and self._pool_left_s <= 0:
            result = RunResult(member, Verdict("timeout", reason="not started: the pool is empty"))
        else:
            result = self.plan.executor.run(self._job(member))
        if result.verdict.status != "judge_failed":
            evidence = Evidence(member, result.passes)
            self._pool_left_s -= _charged_s(make_record(self._task, result.verdict, evidence))
        self._store(self._completed(result))

    def _grade_pending(self, progress: Progress) -> None:
        total, members = len(self._pending), self.start(progress)
        with progress(self._task.id, total) as step:
            for _ in range(total - len(members)):
                step()
            if self._task.time.pool:
                for member in members:
                    self.grade_one(member)
                    step()
            else:
                for result in self.plan.executor.map(map(self._job, members)):
                    self._store(self._completed(result))
                    step()

    def _job(self, member: Member) -> RunJob:
        plan, paths = self.plan, self.plan.instances.paths(member)
        limit_s = self._pool_left_s if self._task.time.pool else plan.conditions.limit_s
        return RunJob(self._build, plan.conditions, member, paths, limit_s, self._run.is_stored)

    def _completed(self, result: RunResult) -> RunResult:
        """With whatever only the baseline can tell about it."""
        member, verdict, baselines = result.member, result.verdict, self.plan.baselines
        if grader_failed(verdict) and baselines.build:
            verdict = blamed(verdict, baselines.verdicts([member])[member.key])
        if not member.anchors.baseline_known and verdict.status != "judge_failed":
            baseline = verdict  # The submission is the baseline itself.
            if not is_conclusive(self._task, baseline):
                baseline = baselines.verdicts([member])[member.key]
            if is_conclusive(self._task, baseline):
                member = anchored(self._task, member, baseline)
            else:
                verdict = _no_baseline(baseline)
        return RunResult(member, verdict, result.passes, result.answers)

    def _store(self, result: RunResult) -> None:
        evidence = Evidence(result.member, result.passes)
        record = make_record(self._task, result.verdict, evidence, self.plan.conditions.seed)
        with self._storing:
            self._run.add_record(self.stored.id, record, evidence, result.answers)

    def _without_baseline(self) -> list[Member]:
        if self.submission.is_baseline:
            return []
        return [member for member in self._pending if not member.anchors.baseline_known]

    def _anchored(self, progress: Progress) -> tuple[list[Member], list[RunResult]]:
        """The instances to run, each with its B; and the results of those that can get none."""
        verdicts = self.plan.baselines.verdicts(self._without_baseline(), progress)
        members, ended, failed = [], [], []
        for member in self._pending:
            if (baseline := verdicts.get(member.key)) is None:
                members.append(member)
            elif is_conclusive(self._task, baseline):
                members.append(anchored(self._task, member, baseline))
                failed += [] if baseline.ok else [f"{member.key}: {baseline.reason}"]
            else:
                ended.append(RunResult(member, _no_baseline(baseline)))
        if failed:
            self._warnings.append(
                f"the baseline has no valid answer on {len(failed)} instance(s), "
                f"such as {failed[0]}"
            )
        return members, ended


def _charged_s(record: Record) -> float:
    """To a pool. Time that went to others is given back, unless the pool ran out."""
    return record.wall_s - (record.lost_s if record.wall_s < record.limit_s else 0)


def _no_baseline(baseline: Verdict) -> Verdict:
    reason = f"the baseline gave no B ({baseline.status}: {baseline.reason})"
    if baseline.status in ("timeout", "memory_limit", "output_limit"):
        reason += "; give B in reference.json, or a null B beside a K if it finds nothing"
    return Verdict("judge_failed", reason=reason)
