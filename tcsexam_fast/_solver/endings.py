"""The rules that turn how a run ended, and what it left, into a verdict."""

import dataclasses
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host.sandbox import Usage
from tcsexam_fast._verify.answers.task import SolverTask, gain

from .anchors import Anchors

NO_ROOM = Verdict(
    "undecided",
    reason="the submission's files took over half of the room on the scratch disk; "
    "to decide it, grade it afresh with TMPDIR on a larger one",
)


@dataclass(frozen=True, slots=True)
class PassResult:
    """One run of a solver on an instance. With its stored files, it can be judged again."""

    label: str
    limit_s: float
    usage: Usage
    left_answer: bool
    """Whether its files were handed to the run, which keeps them if it has room."""
    verdict: Verdict
    node: str | None = None
    """On a cluster, the id of the node that ran it."""


def hosts_fault(subject: str, usage: Usage, *, has_failed: bool) -> Verdict | None:
    """The verdict, if a quiet and complete host might have given another."""
    if usage.disturbance:
        reason = f"{subject} was disturbed each time that it was tried: {usage.disturbance}"
        return Verdict("judge_failed", reason=reason)
    if has_failed and (hindrance := usage.hindrance()):
        return Verdict("judge_failed", reason=f"{subject} failed, but {hindrance}")
    return None


def pass_verdict(
    task: SolverTask,
    usage: Usage,
    limit_s: float,
    best_known: float | None,
    check_answer: Callable[[], Verdict],
) -> Verdict:
    if fault := hosts_fault("the solver", usage, has_failed=False):
        return fault
    verdict = _own_verdict(task, usage, limit_s, best_known, check_answer)
    return hosts_fault("the solver", usage, has_failed=not verdict.ok) or verdict


def _own_verdict(
    task: SolverTask,
    usage: Usage,
    limit_s: float,
    best_known: float | None,
    check_answer: Callable[[], Verdict],
) -> Verdict:
    if usage.ending == "disk_limit":
        return NO_ROOM
    failure = _failure(task, usage, limit_s)
    if failure is None:
        return check_answer()
    is_late = failure.status == "timeout"
    counts = task.time.counts_after_kill if is_late else task.run.exit_codes == "any"
    direction = task.scoring.solved_at_k
    if not counts and (direction is None or best_known is None):
        return failure

    verdict = check_answer()
    if not counts:
        # Upstream lets an answer that beats K stand, however the run ended.
        assert direction is not None and best_known is not None
        if verdict.value is None or gain(direction, verdict.value, best_known) <= 0:
            return failure
    if verdict.ok:
        return dataclasses.replace(verdict, reason=f"{failure.reason}, but its answer counts")
    if verdict.status in ("undecided", "judge_failed"):
        return verdict
    return Verdict(
        failure.status, reason=f"{failure.reason}, and no answer counts: {verdict.reason}"
    )


def combined_verdict(task: SolverTask, passes: Sequence[PassResult], anchors: Anchors) -> Verdict:
    """The weighted mean of an instance's passes, in which B stands in for a failed one."""
    if len(passes) == 1:
        return passes[0].verdict
    failed = [each for each in passes if not each.verdict.ok]
    reason = "; ".join(f"{each.label}: {each.verdict.reason}" for each in failed)
    for status in ("judge_failed", "undecided"):
        if any(each.verdict.status == status for each in failed):
            return Verdict(status, reason=reason)
    total: float = 0
    for each, rules in zip(passes, task.time.passes, strict=True):
        value = each.verdict.value if each.verdict.ok else anchors.baseline
        if value is None or len(failed) == len(passes):
            return Verdict(failed[-1].verdict.status, reason=reason)
        total += rules.weight * value
    mean = total / sum(rules.weight for rules in task.time.passes)
    return Verdict("ok", mean, reason and f"B stands in for {reason}")


def _failure(task: SolverTask, usage: Usage, limit_s: float) -> Verdict | None:
    rules = task.run
    if usage.terminated or usage.ending == "timeout":
        limit = f"the {limit_s:.3f} s left in the pool" if task.time.pool else f"{limit_s:g} s"
        return Verdict("timeout", reason=f"the solver ran past {limit}")
    if usage.ending == "memory_limit":
        return Verdict("memory_limit", reason="the solver ran out of memory")
    if usage.ending == "output_limit":
        return Verdict("output_limit", reason=f"the solver wrote more than {rules.output_mb} MB")
    if usage.ending == "process_limit":
        reason = f"the solver had more than {rules.processes} processes and threads"
    elif usage.ending == "not_executable":
        reason = f"the solver could not start: {usage.stderr_tail.strip()}"
    elif usage.signal is not None:
        reason = (
            f"the solver was killed by signal {usage.signal} ({signal.strsignal(usage.signal)})"
        )
    elif usage.exit_code not in ((0,) if rules.exit_codes == "any" else rules.exit_codes):
        reason = f"the solver exited with code {usage.exit_code}"
    else:
        return None
    return Verdict("crash", reason=reason)
