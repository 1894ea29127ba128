"""Runs upstream's starter on one instance, and compares what it reaches with B.

B is what the starter reached on upstream's hosts. So if it fails here, or falls far short, then the
environment or the host would cost solvers a score that is not their doing.
"""

import shutil
from collections.abc import Callable, Collection
from pathlib import Path

from tcsexam_fast._base import trees
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.printable import number
from tcsexam_fast._catalogue.track import Finding
from tcsexam_fast._verify.answers.task import gain

from .instances import Member
from .plan import Plan
from .runner import RunJob
from .submission import Submission, find_submission, has_build_file
from .upstream import Checkout

STARTER = "upstream's starter"

_DATA_FOLDERS = ("instances", "solutions")
# A timed search varies by itself. It is far short if it misses B by both of these shares.
_MAX_SHARE_OF_GAP = 0.5
_MAX_SHARE_OF_BASELINE = 0.002
_MAX_SHARE_WITHOUT_GAP = 0.02
_LOG_LETTERS = 300


def try_starter(plan: Plan, upstream: PathLike | None) -> Finding | None:
    """None if there is no starter: it is the checkout's /app, laid over that of the image."""
    checkout = None if upstream is None else Checkout(upstream)
    root = plan.environment.root
    of_image = [app for app in [root and trees.within(root, "/app")] if app and has_build_file(app)]
    starters = checkout.starters(plan.task.id) if checkout else []
    folder = plan.executor.new_folder("starter")
    for source in [*of_image, *sorted(starters, key=lambda app: not has_build_file(app))[:1]]:
        shutil.copytree(source, folder, symlinks=True, ignore=_data_at(source), dirs_exist_ok=True)
    if not (has_build_file(folder) or any(folder.glob("*.cpp"))):
        return None
    is_partial = not of_image and checkout is not None and checkout.omits_from_starter(plan.task.id)
    return try_solver(plan, find_submission(plan.task, folder), STARTER, is_partial=is_partial)


def try_solver(
    plan: Plan, solver: Submission, name: str, *, is_partial: bool = False, is_compared: bool = True
) -> Finding:
    """On the smallest of the instances that the baseline is known to answer."""
    task, executor, build = plan.task, plan.executor, plan.build_of(solver)
    try:
        report = executor.run(build)
        if report.failure:
            cause = f"{report.failure.reason} {report.log.strip()[-_LOG_LETTERS:]}".strip()
            if is_partial:
                return Finding(name, "not tried: the checkout omits some of its files", "skipped")
            return Finding(name, f"does not build: {cause}", "failed")
        member = min(
            plan.instances.members, key=lambda m: (not _is_answered(plan, m), _size(plan, m))
        )
        paths, limit_s = plan.instances.paths(member), plan.conditions.limit_s
        result = executor.run(RunJob(build, plan.conditions, member, paths, limit_s))
    finally:
        executor.discard(build.group)
    verdict, anchors = result.verdict, member.anchors
    # With less time than upstream gave it, it need not finish, nor reach B.
    is_comparable = is_compared and limit_s >= task.time.limit_s and _is_answered(plan, member)
    if not verdict.ok:
        is_excused = not is_comparable and verdict.status in ("timeout", "unsolved", "invalid")
        said = result.passes[-1].usage.stderr_tail.strip()[-_LOG_LETTERS:] if result.passes else ""
        text = f"{verdict.status} on {member.key}: {verdict.reason} {said}".strip()
        return Finding(name, text, "skipped" if is_excused else "failed")
    text = f"reaches {number(verdict.value)} on {member.key}"
    if not is_comparable or task.scoring.kind == "solve":
        return Finding(name, text)
    assert verdict.value is not None and anchors.baseline is not None
    baseline, best, direction = anchors.baseline, anchors.best_known, task.scoring.direction
    gap = 0 if best is None else gain(direction, best, baseline)
    share = _MAX_SHARE_OF_BASELINE if gap > 0 else _MAX_SHARE_WITHOUT_GAP
    text += f", where B is {number(baseline)}"
    if gain(direction, baseline, verdict.value) > max(
        _MAX_SHARE_OF_GAP * gap, share * abs(baseline)
    ):
        return Finding(name, f"{text}: this host may be much slower than upstream's", "doubtful")
    return Finding(name, text)


def _is_answered(plan: Plan, member: Member) -> bool:
    baseline = member.anchors.baseline
    return bool(baseline) if plan.task.scoring.kind == "solve" else baseline is not None


def _size(plan: Plan, member: Member) -> int:
    return sum(path.stat().st_size for path in plan.instances.paths(member))


def _data_at(top: Path) -> Callable[[str, list[str]], Collection[str]]:
    return lambda folder, names: _DATA_FOLDERS if folder == str(top) else ()
