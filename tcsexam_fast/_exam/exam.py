"""`exam`: grades every attempt of every model on a suite, and gives the Index."""

import functools
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Unpack

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import CheckOptions, RunKeywords, RunOptions, with_keywords_of
from tcsexam_fast._base.printable import printable
from tcsexam_fast._base.progress import progress_bar
from tcsexam_fast._catalogue.suites import Protocol, Suite, find_suite
from tcsexam_fast._catalogue.track import Attempt, ExamContext, track_named
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.entries import ExamPlan, Label, path_text
from tcsexam_fast._runs.place import Place
from tcsexam_fast._runs.store import Run
from tcsexam_fast._solver.baselines import BASELINE_STAGE
from tcsexam_fast._solver.environment import require_unmounted
from tcsexam_fast._solver.upstream import Checkout

from .adoption import trials_of
from .gathering import Gathered, gather
from .results import Exam, export_exam, read_exam


@with_keywords_of(RunOptions)
def exam(
    folder: PathLike | Iterable[PathLike],
    *,
    suite: PathLike,
    lean_project: PathLike | None = None,
    protocol: Protocol | None = None,
    no_preflight: bool = False,
    out: PathLike | None = None,
    progress: bool = False,
    cancel: Cancellation | None = None,
    **keywords: Unpack[RunKeywords],
) -> Exam:
    """Grade Harbor's jobs or FOLDER/MODEL/TASK/ATTEMPT/, and resume the run in `out`.

    `instances` and `anchors` have a folder for each task. docs/exams.md explains each argument.
    """
    running = RunOptions(**keywords)
    checkout = None if running.upstream is None else Checkout(running.upstream)
    checking = CheckOptions(
        budget=running.budget,
        upstream=checkout.folder if checkout else None,
        lean_project=None if lean_project is None else Path(lean_project).absolute(),
        no_sandbox=running.no_sandbox,
    )
    if protocol not in (None, "online", "offline"):
        raise InputError(f"protocol must be online or offline, not {protocol!r}")
    for role, path in (("instances", running.instances), ("anchors", running.anchors)):
        if path is not None and not Path(path).is_dir():
            raise InputError(f"{role} must have a folder for each task, and {path} is no folder")
    found = find_suite(suite)
    work = gather(
        [folder] if isinstance(folder, str | os.PathLike) else folder,
        {task.id for task in found.tasks},
    )
    solver_protocol = work.protocol(protocol) or found.default_solver_protocol
    require_unmounted(running, "other submissions", work.roots)
    require_unmounted(
        running, "hidden data", [running.instances, running.anchors, running.upstream]
    )
    for label, cause in work.lost() if progress else ():
        print(printable(f"warning: {label} left nothing to grade: {cause}"), file=sys.stderr)
    with executor_for(running, cancel) as executor:
        for root in work.roots:
            executor.require_hidden("other submissions", root)
        context = ExamContext(executor, found.suite, running, checking, Place.of(out, "exam"))
        attempts = _admit(found, work, context)
        plan = ExamPlan(
            suite=found.suite,
            tasks=tuple((task.track, task.id) for task in found.tasks),
            attempts_per_task=work.attempts_per_task(),
            solver_protocol=solver_protocol,
            solver_reference_id=_reference_id(attempts.values()),
            upstream=path_text(checkout.folder) if checkout else None,
            lean_project=None if lean_project is None else path_text(Path(lean_project)),
            upstream_commit=checkout.commit() if checkout else None,
            min_attempts=work.min_attempts(),
            lost=work.lost(),
        )
        identities = {label: attempt.identity for label, attempt in attempts.items()}
        with context.place.open(identities, plan) as run:
            _require_same_exam(run, plan, set(attempts))
            _begin(run, plan, work, attempts)
            doubts = {} if no_preflight else _preflight(attempts, context, progress)
            _complete(attempts, doubts, executor, run, progress)
            export_exam(run, plan)
            return read_exam(run, plan)


def _admit(suite: Suite, work: Gathered, context: ExamContext) -> dict[Label, Attempt]:
    attempts: dict[Label, Attempt] = {}
    for task in suite.tasks:
        if labels := [label for label in work.folders if label.task == task.id]:
            track = track_named(task.track)
            apps = [work.app_of(label, track) for label in labels]
            admitted = track.admit(task.folder or task.id, task.track, apps, context)
            attempts |= zip(labels, admitted, strict=True)
    return attempts


def _begin(run: Run, plan: ExamPlan, work: Gathered, attempts: dict[Label, Attempt]) -> None:
    run.set_exam_plan(plan)
    for label in work.folders:
        attempts[label].begin(run, label)
    noted = trials_of(run)
    for label, found in work.trials.items():
        if noted.get(str(label)) != found.trial:
            run.add_note(label, found.trial)


def _preflight(
    attempts: dict[Label, Attempt], context: ExamContext, shown: bool
) -> dict[str, list[str]]:
    """For each task that has work left, what makes its scores doubtful. A failure ends the exam."""
    pending = {label.task: attempt for label, attempt in attempts.items() if attempt.steps()}
    doubts = {}

    def try_task(task: str) -> None:
        if (finding := pending[task].preflight(context.checking.upstream)) is None:
            return
        text = f"{finding.subject} {finding.text}"
        if finding.outcome == "failed":
            raise JudgeError(
                f"{task}: {text}\nSolvers would fail here through no fault of their own. Give them "
                "their environment with --images or --mount; --no-preflight grades all the same"
            )
        doubts[task] = [text] if finding.outcome == "doubtful" else []
        if shown:
            print(printable(f"preflight of {task}: {text}"), file=sys.stderr)

    context.executor.each(try_task, pending, context.executor.num_cores)
    return doubts


def _complete(
    attempts: dict[Label, Attempt],
    doubts: dict[str, list[str]],
    executor: Executor,
    run: Run,
    shown: bool,
) -> None:
    """Gradings go side by side, the longest first, so that one's tail overlaps the next one."""
    labels = sorted(attempts, key=lambda label: attempts[label].max_seconds(), reverse=True)
    if shown:
        most = timedelta(seconds=round(sum(each.max_seconds() for each in attempts.values())))
        print(
            f"{len(attempts)} attempt(s), stored in {run.folder}\n"
            f"at most {most}, and the time for checking, if every limit is used up",
            file=sys.stderr,
        )
    with progress_bar("exam", sum(each.steps() for each in attempts.values()), shown) as step:
        stage = functools.partial(_stage_of_one_bar, step)

        def complete(label: Label) -> None:
            attempts[label].complete(stage, doubts.get(label.task, ()))

        executor.each(complete, labels, executor.num_cores)


@contextmanager
def _stage_of_one_bar(
    step: Callable[[], None], title: str, total: int
) -> Iterator[Callable[[], None]]:
    yield (lambda: None) if title == BASELINE_STAGE else step


def _reference_id(attempts: Iterable[Attempt]) -> str:
    return "+".join(sorted({each.reference_id for each in attempts if each.reference_id})) or "none"


def _require_same_exam(run: Run, plan: ExamPlan, labels: set[Label]) -> None:
    """Attempts may be added to a run, but none may vanish from it."""
    earlier = run.exam_plan()
    if earlier and (earlier.suite, earlier.tasks) != (plan.suite, plan.tasks):
        raise InputError(f"the run {run.folder} is of another suite; name a new folder")
    if gone := [stored.label for stored in run.gradings() if stored.label not in labels]:
        raise InputError(
            f"the run {run.folder} holds {gone[0]}, which this exam lacks; name a new folder"
        )
