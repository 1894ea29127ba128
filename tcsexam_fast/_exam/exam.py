"""`exam`: grades every attempt of every model on a suite, and gives the Index."""

import functools
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Unpack

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import CheckOptions, RunKeywords, RunOptions, with_keywords_of
from tcsexam_fast._base.progress import progress_bar
from tcsexam_fast._catalogue.suites import Protocol, find_suite
from tcsexam_fast._catalogue.track import Attempt, ExamContext, track_named
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.entries import ExamPlan, Label, path_text
from tcsexam_fast._runs.place import Place
from tcsexam_fast._runs.store import Run
from tcsexam_fast._solver.baselines import BASELINE_STAGE
from tcsexam_fast._solver.upstream import Checkout

from .folders import app_in, find_attempts
from .results import Exam, export_exam, read_exam


@with_keywords_of(RunOptions)
def exam(
    folder: PathLike,
    *,
    suite: PathLike,
    upstream: PathLike | None = None,
    lean_project: PathLike | None = None,
    protocol: Protocol | None = None,
    out: PathLike | None = None,
    progress: bool = False,
    cancel: Cancellation | None = None,
    **keywords: Unpack[RunKeywords],
) -> Exam:
    """Grade FOLDER/MODEL/TASK/ATTEMPT/, and resume whatever the run in `out` has begun.

    `instances` and `anchors` have a folder for each task. docs/exams.md explains each argument.
    """
    running = RunOptions(**keywords)
    checking = CheckOptions(
        budget=running.budget,
        upstream=None if upstream is None else Checkout(upstream).folder,
        lean_project=None if lean_project is None else Path(lean_project).absolute(),
        no_sandbox=running.no_sandbox,
    )
    if protocol not in (None, "online", "offline"):
        raise InputError(f"protocol must be online or offline, not {protocol!r}")
    for role, path in (("instances", running.instances), ("anchors", running.anchors)):
        if path is not None and not Path(path).is_dir():
            raise InputError(f"{role} must have a folder for each task, and {path} is no folder")
    found = find_suite(suite)
    folders, models = find_attempts(Path(folder).absolute(), {task.id for task in found.tasks})
    with executor_for(running, cancel) as executor:
        executor.require_hidden("other submissions", folder)
        context = ExamContext(executor, found.suite, running, checking, Place.of(out, "exam"))
        attempts: dict[Label, Attempt] = {}
        for task in found.tasks:
            if labels := [label for label in folders if label.task == task.id]:
                track = track_named(task.track)
                apps = [app_in(folders[label], track) for label in labels]
                admitted = track.admit(task.folder or task.id, task.track, apps, context)
                attempts |= zip(labels, admitted, strict=True)
        plan = ExamPlan(
            suite=found.suite,
            tasks=tuple((task.track, task.id) for task in found.tasks),
            attempts_per_task=_attempts_per_task(list(attempts), models),
            solver_protocol=protocol or found.default_solver_protocol,
            solver_reference_id=_reference_id(attempts.values()),
            upstream=None if upstream is None else path_text(Path(upstream)),
            lean_project=None if lean_project is None else path_text(Path(lean_project)),
        )
        identities = {label: attempt.identity for label, attempt in attempts.items()}
        with context.place.open(identities, plan) as run:
            _require_same_exam(run, plan, set(attempts))
            run.set_exam_plan(plan)
            for label in folders:
                attempts[label].begin(run, label)
            _complete(list(attempts.values()), executor, run, progress)
            export_exam(run, plan)
            return read_exam(run, plan)


def _complete(work: list[Attempt], executor: Executor, run: Run, shown: bool) -> None:
    """Gradings go side by side, the longest first, so that one's tail overlaps the next one."""
    work.sort(key=lambda attempt: attempt.max_seconds(), reverse=True)
    if shown:
        most = timedelta(seconds=round(sum(attempt.max_seconds() for attempt in work)))
        print(
            f"{len(work)} attempt(s), stored in {run.folder}\n"
            f"at most {most}, and the time for checking, if every limit is used up",
            file=sys.stderr,
        )
    with progress_bar("exam", sum(attempt.steps() for attempt in work), shown) as step:
        stage = functools.partial(_stage_of_one_bar, step)
        executor.each(lambda attempt: attempt.complete(stage), work, executor.num_cores)


@contextmanager
def _stage_of_one_bar(
    step: Callable[[], None], title: str, total: int
) -> Iterator[Callable[[], None]]:
    yield (lambda: None) if title == BASELINE_STAGE else step


def _attempts_per_task(labels: Sequence[Label], models: Sequence[str]) -> dict[str, int]:
    """A model is taken to have planned as many attempts as it made at any one task."""
    planned = dict.fromkeys(models, 1)
    for (model, _), count in Counter((label.model, label.task) for label in labels).items():
        planned[model] = max(planned[model], count)
    return planned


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
