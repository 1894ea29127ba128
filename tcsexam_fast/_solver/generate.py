"""`generate`: an instance set from a seed, whose K a strong solver may raise."""

import functools
from pathlib import Path

from msgspec.structs import replace

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._base.progress import Progress, progress_bar
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.place import Place
from tcsexam_fast._verify.answers.task import Difficulty, SolverTask, find_solver_task, gain

from .feedback import build_feedback
from .generating import UNFINISHED_FILE, Entries, Entry, write_set
from .plan import make_plan
from .runner import RunJob, RunResult
from .source import submission_of
from .submission import Submission

EARLIER_K = "K_generated"
"""In the entry of an instance whose K a solver has raised. It is null if there was none."""


def generate(
    task: PathLike,
    *,
    count: int,
    seed: int | str,
    out: PathLike,
    size: int | None = None,
    difficulty: Difficulty = "hard",
    improve_with: bytes | PathLike | None = None,
    time_limit: float | None = None,
    python: PathLike | None = None,
    jobs: int | None = None,
    relocate: bool = False,
    no_sandbox: bool = False,
    progress: bool = False,
    cancel: Cancellation | None = None,
) -> tuple[Path, ...]:
    """Write `count` instances and a reference.json into a new or empty folder.

    Returns the path of each instance's first file. The seed is written nowhere, so a set stays
    hidden as long as its seed cannot be guessed. Without `size`, the sizes are the task's own for
    this difficulty. `improve_with` is a solver whose checked answers may raise K, and the keywords
    after it are those of `grade`.
    """
    found, folder = find_solver_task(task), Path(out)
    write = functools.partial(write_set, found, folder, count, seed, size, difficulty)
    options = RunOptions(
        time_limit=time_limit, python=python, jobs=jobs, relocate=relocate, no_sandbox=no_sandbox
    )
    if improve_with is None:
        if options != RunOptions():
            raise InputError("the options for running a solver need improve_with")
        return write()
    shown = functools.partial(progress_bar, shown=progress)
    with executor_for(options, cancel) as executor:
        solver = submission_of(found, improve_with, None, executor)
        return write(
            lambda entries: _improved(found, folder, entries, solver, options, executor, shown)
        )


def _improved(
    task: SolverTask,
    folder: Path,
    entries: Entries,
    solver: Submission,
    options: RunOptions,
    executor: Executor,
    progress: Progress,
) -> Entries:
    """A proven optimum cannot be raised, so the solver is not run there."""
    linked = executor.new_folder(
        "instances"
    )  # The folder itself is refused while it is unfinished.
    for path in folder.absolute().iterdir():
        if path.name != UNFINISHED_FILE:
            (linked / path.name).symlink_to(path)
    plan = make_plan(task, replace(options, instances=linked), executor, Place(executor.scratch))
    plan.require_fair(solver)
    build = plan.build_of(solver)
    if failure := (report := executor.run(build)).failure:
        fault = JudgeError if failure.status == "judge_failed" else InputError
        raise fault(build_feedback(failure.reason, report.log))
    jobs = [
        RunJob(
            build, plan.conditions, member, plan.instances.paths(member), plan.conditions.limit_s
        )
        for member in plan.instances.members
        if "K" not in entries[member.key] or "K_is_optimal" in entries[member.key]
    ]
    results = []
    with progress("improve", len(jobs)) as step:
        for result in executor.map(jobs):
            if result.verdict.status == "judge_failed":
                raise JudgeError(f"{result.member.key}: {result.verdict.reason}")
            results.append(result)
            step()
    if results and not any(each.verdict.status in ("ok", "unsolved") for each in results):
        first = results[0].verdict
        raise InputError(f"the solver gave no valid answer: {first.status}: {first.reason}")
    return entries | {
        each.member.key: _entry(task, entries[each.member.key], each) for each in results
    }


def _entry(task: SolverTask, entry: Entry, result: RunResult) -> Entry:
    rules = task.scoring
    values = [v.value for each in result.passes if (v := each.verdict).ok and v.value is not None]
    if not values:
        return entry
    if rules.kind == "solve" and not rules.solved_at_k:
        return entry if entry.get("K") else {"K": 1, EARLIER_K: entry.get("K")}
    direction = rules.solved_at_k or rules.direction
    best, known = (max if direction == "max" else min)(values), entry.get("K")
    if known is not None and gain(direction, best, known) <= 0:
        return entry
    return {"K": best, "K_is_optimal": False, EARLIER_K: known}
