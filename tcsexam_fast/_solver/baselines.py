"""The baseline's verdicts, which give B where the anchors lack it. They are cached.

The baseline gets the submission's time limit on each instance, and never a pool, so that its
result belongs to that instance alone and can be cached. One that we stopped has not failed: it is
run again with more time, and if it is still stopped there is no B, and so no score.

A bundled baseline runs on the host, so that B does not depend on the solvers' environment. That of
a user's task gets the mounted folders and, if it is a folder to build, the image too.
"""

import dataclasses
import threading
import time
from collections.abc import Callable, Mapping, Sequence

from tcsexam_fast import __version__
from tcsexam_fast._base import cache, digests, trees
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._base.progress import Progress, no_progress
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._native import Cancellation
from tcsexam_fast._verify.answers.checking import GRADER_FAILED
from tcsexam_fast._verify.answers.task import SolverTask

from .build import BuildJob
from .environment import Environment, on_host
from .instances import InstanceSet, Member, find_instances
from .runner import Conditions, RunJob
from .submission import baseline_of, has_baseline

BASELINE_STAGE = "baseline"

_GROWTH = 4
_MIN_RETRY_S = 2
_MIN_LAST_TRY_S = 10
_CACHING_INTERVAL_S = 1


def anchored(task: SolverTask, member: Member, baseline: Verdict) -> Member:
    """The instance with B taken from the baseline's verdict on it, which is conclusive."""
    value = baseline.value if baseline.ok else None
    params = member.params
    if task.scoring.solved_at_k and member.anchors.best_known is None and value is not None:
        params += (("K", str(value)),)  # With no K, matching the baseline counts as solving.
    if task.scoring.kind == "solve":
        value = int(baseline.ok)
    anchors = dataclasses.replace(member.anchors, baseline=value, baseline_known=True)
    return dataclasses.replace(member, anchors=anchors, params=params)


def is_conclusive(task: SolverTask, baseline: Verdict) -> bool:
    """Whether the baseline answered or gave up by itself. No bundled one gives up by crashing."""
    own_endings = ("ok", "unsolved", "invalid", *(() if task.is_bundled else ("crash",)))
    return baseline.status in own_endings


def grader_failed(verdict: Verdict) -> bool:
    return verdict.status == "undecided" and GRADER_FAILED in verdict.reason


def blamed(verdict: Verdict, baseline: Verdict) -> Verdict:
    """A grader that also fails on the baseline's answer was not brought down by the submission."""
    if baseline.status != "judge_failed" and not grader_failed(baseline):
        return verdict
    doubt = "it does so on the baseline's answer too"
    if not grader_failed(baseline):
        doubt = f"whether it takes the baseline's answer is unknown: {baseline.reason}"
    return Verdict("judge_failed", reason=f"{verdict.reason}; {doubt}")


def baseline_on(
    task: SolverTask,
    contents: Sequence[bytes],
    params: Mapping[str, object],
    options: RunOptions,
    cancel: Cancellation | None,
) -> Verdict:
    """The baseline's verdict on one instance, given as the contents of its files."""
    with executor_for(options, cancel) as executor:
        folder = executor.new_folder("instance")
        for pattern, content in zip(task.instance.files, contents, strict=True):
            (folder / pattern.format(name="instance")).write_bytes(content)
        instances = find_instances(task, folder, None)
        texts = tuple((name, str(value)) for name, value in params.items())
        member = dataclasses.replace(instances.members[0], params=texts)
        conditions = Conditions.of(task, options, executor)
        baselines = Baselines(task, conditions, instances, executor, on_host(task))
        return baselines.verdicts([member])[member.key]


class Baselines:
    """Submissions that are graded side by side share one run of the baseline."""

    def __init__(
        self,
        task: SolverTask,
        conditions: Conditions,
        instances: InstanceSet,
        executor: Executor,
        environment: Environment,
    ) -> None:
        self._task = task
        self._conditions = conditions
        self._instances = instances
        self._executor = executor
        files = task.files()
        self._code = [path for path in files if path.suffix in (".py", ".toml")]
        self._code_stamp = digests.of_installed(self._code)
        self.task_digest = trees.digest_of_files(task.folder, files)
        self.build = None
        self._environment = on_host(task)
        if has_baseline(task):
            baseline = baseline_of(task)
            if not task.is_bundled:
                is_folder = baseline.kind == "folder"
                self._environment = environment.for_baseline(with_image=is_folder)
            self.build = BuildJob(task, baseline, self._environment.layout)
        self._known: dict[str, Verdict] = {}
        self._turn = threading.Lock()

    def verdicts(
        self, members: Sequence[Member], progress: Progress = no_progress
    ) -> dict[str, Verdict]:
        """By key. The task must have a baseline."""
        with self._turn:
            keys = [(self._cache_key(m), m) for m in members if m.key not in self._known]
            new = dict(keys)  # Equal instances share one verdict.
            cached = cache.get(Verdict, new) if new else {}
            self._known |= {new[key].key: verdict for key, verdict in cached.items()}
            if missing := [member for key, member in new.items() if key not in cached]:
                self._run(missing, progress)
            self._known |= {member.key: self._known[new[key].key] for key, member in keys}
            return {member.key: self._known[member.key] for member in members}

    def _run(self, members: list[Member], progress: Progress) -> None:
        assert self.build is not None
        report = self._executor.run(self.build)
        if report.failure:
            reason = f"{report.failure.reason} {report.log}".strip()
            self._known |= {m.key: Verdict("judge_failed", reason=reason) for m in members}
            return
        limit_s = self._conditions.limit_s
        last_s = max(self._task.time.limit_s, _GROWTH * limit_s, _MIN_LAST_TRY_S)
        with progress(BASELINE_STAGE, len(members)) as step:
            while members:
                members = self._try(self.build, members, limit_s, limit_s >= last_s, step)
                limit_s = min(max(_GROWTH * limit_s, _MIN_RETRY_S), last_s)

    def _try(
        self,
        build: BuildJob,
        members: list[Member],
        limit_s: float,
        is_last: bool,
        step: Callable[[], None],
    ) -> list[Member]:
        """Return the instances on which it needs more time."""
        conditions = dataclasses.replace(self._conditions, limit_s=limit_s)
        jobs = (RunJob(build, conditions, m, self._instances.paths(m), limit_s) for m in members)
        stopped, fresh, due = [], {}, 0.0
        for result in self._executor.map(jobs):
            if result.verdict.status == "timeout" and not is_last:
                stopped.append(result.member)
                continue
            self._known[result.member.key] = result.verdict
            if result.verdict.status in ("ok", "unsolved", "invalid"):
                fresh[self._cache_key(result.member)] = result.verdict
            if time.monotonic() >= due:
                self._remember(fresh)
                due = time.monotonic() + _CACHING_INTERVAL_S
            step()
        self._remember(fresh)
        return stopped

    def _remember(self, fresh: dict[str, Verdict]) -> None:
        """Not if the task's code was edited meanwhile, since the keys stand for the old code."""
        if fresh and digests.of_installed(self._code) == self._code_stamp:
            cache.put(fresh)
        fresh.clear()

    def _cache_key(self, member: Member) -> str:
        """What a baseline reaches in its time depends on the processor that runs it."""
        processor, limit_s = self._executor.description()["processor"], self._conditions.limit_s
        setting = (__version__, self.task_digest, processor, limit_s, self._environment.identity())
        return digests.of_values("baseline", setting, member.digest, member.params)
