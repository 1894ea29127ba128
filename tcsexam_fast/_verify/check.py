"""`check`, `check_many` and `load_instance`: verdicts on files that already exist."""

import functools
import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, cast

from tcsexam_fast._base.errors import InputError, JudgeError, require_positive
from tcsexam_fast._base.files import PathLike, Source, is_path
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import find_solver_task, find_task
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._host import hardware
from tcsexam_fast._native import Cancellation, Control
from tcsexam_fast._verify.answers.checking import SEVERAL, Instance, Sources
from tcsexam_fast._verify.answers.graders import Checker
from tcsexam_fast._verify.answers.task import SolverTask
from tcsexam_fast._verify.constructions.task import ConstructionTask

from .answers import checking
from .lean import task as lean

if TYPE_CHECKING:
    from tcsexam_fast._verify.constructions.checking import Judge

Params = Mapping[str, object]
Witness = Sources | Iterable[Any]
"""A file, an array, nested lists, a dictionary in a JSON layout, or a NetworkX graph."""

_SWAPPED_BUDGET = 0.01


def load_instance(task: PathLike, source: Sources) -> Instance:
    """Parse an instance once, for use in place of its path. A broken one raises JudgeError."""
    return checking.load_for_keeping(task, source)


def check(
    task: PathLike,
    instance: Instance | Witness,
    answer: Sources | None = None,
    *,
    params: Params | None = None,
    budget: float = 1.0,
    threads: int | None = None,
    cancel: Cancellation | None = None,
    count_violations: int | None = None,
    plot: PathLike | None = None,
    upstream: PathLike | None = None,
    lean_project: PathLike | None = None,
    time_limit: float | None = None,
    no_sandbox: bool = False,
) -> Verdict:
    """Grade one answer, witness or Lean file. A string is a path, and bytes are content.

    `budget` scales the work allowed before the verdict is `undecided`. For a construction,
    `count_violations` is the cap up to which they are counted, and `plot` an SVG file to draw.
    For a Lean file, `upstream` is a checkout of TCSExam, `lean_project` a built Lake project with
    the task's imports, and `time_limit` the seconds for compiling.
    Raises InputError for an unknown task or an unreadable path, and Cancelled once `cancel` is
    raised.
    """
    require_positive("budget", budget)
    # To look a task folder up again would take longer than a small check.
    if type(instance) is Instance and instance._task_name == task:
        found: Task = instance._task
    else:
        found = find_task(task, upstream)
    if type(found) is SolverTask:
        _refuse_construction_options(found, count_violations, plot)
        num_threads = hardware.thread_count(threads)
        given = cast(Sources, instance)
        return check_answer(found, given, answer, params, budget, num_threads, cancel)
    if lean_task := lean.for_submission(found, instance, upstream):
        from .lean import checking as proofs

        _require_only_a_lean_file(lean_task, answer, params, count_violations, plot)
        options = proofs.Options(lean_project, time_limit, no_sandbox, budget)
        return proofs.check(lean_task, cast(Source, instance), options, cancel)
    require_positive("threads", threads)
    _require_one_file(found, answer)
    judge = _constructions().of(cast(ConstructionTask, found), params)
    return judge.check(instance, count_violations, budget, cancel, plot)


def check_many(
    task: PathLike,
    instance: Instance | Witness,
    answers: Iterable[Sources] | None = None,
    *,
    params: Params | None = None,
    budget: float = 1.0,
    threads: int | None = None,
    cancel: Cancellation | None = None,
    count_violations: int | None = None,
    upstream: PathLike | None = None,
    lean_project: PathLike | None = None,
    time_limit: float | None = None,
    no_sandbox: bool = False,
) -> list[Verdict]:
    """Grade many answers to one instance on all cores, and return their verdicts in order.

    A construction has no instance. Its witnesses come as an array with one for each first index,
    which is not copied, as a sequence, or as one file that holds them all. Lean files come as
    a sequence too.
    """
    require_positive("budget", budget)
    found = find_task(task, upstream)
    num_threads = hardware.thread_count(threads)
    if files := _with_lean_files(found, instance, upstream):
        _require_only_a_lean_file(found, answers, params, count_violations, None)

        def check_file(file: Source, stop: Cancellation) -> Verdict:
            return check(
                task,
                file,
                budget=budget,
                cancel=stop,
                upstream=upstream,
                lean_project=lean_project,
                time_limit=time_limit,
                no_sandbox=no_sandbox,
            )

        return _in_parallel(check_file, files, num_threads, cancel)
    if isinstance(found, lean.LeanTask):
        return []
    if type(found) is ConstructionTask:
        _require_one_file(found, answers)
        judge = _constructions().of(found, params)
        return judge.check_many(instance, count_violations, budget, num_threads, cancel)
    _refuse_construction_options(found, count_violations, None)
    solver_task = find_solver_task(task)
    if answers is None or is_path(answers) or isinstance(answers, bytes):
        raise InputError(f"{found.id} takes an instance and a sequence of answers")
    try:
        control = Control(budget, 1, None, cancel)
        loaded = Instance(
            solver_task, _checker(solver_task, cast(Sources, instance), control), task
        )
    except JudgeError as error:
        return [Verdict("judge_failed", reason=str(error)) for _ in answers]

    def check_one(answer: Sources, stop: Cancellation) -> Verdict:
        return check_answer(solver_task, loaded, answer, params, budget, 1, stop)

    return _in_parallel(check_one, answers, num_threads, cancel)


def _in_parallel(
    check_one: Callable[[Any, Cancellation], Verdict],
    items: Iterable[Any],
    threads: int,
    cancel: Cancellation | None,
) -> list[Verdict]:
    from tcsexam_fast._base.parallel import ordered_map

    return list(ordered_map(check_one, items, threads, cancel))


def _with_lean_files(task: Task, given: Any, upstream: PathLike | None) -> list[Any]:
    """The submissions one by one, if a Lean file is among them."""
    files = [given] if is_path(given) or isinstance(given, bytes) else given
    if isinstance(task, lean.LeanTask):
        return list(files)
    listed = files if isinstance(files, list | tuple) else ()
    return list(files) if any(lean.for_submission(task, f, upstream) for f in listed) else []


def _require_only_a_lean_file(
    task: Task, second: object, params: Params | None, count: int | None, plot: PathLike | None
) -> None:
    if second is not None:
        raise InputError(f"{task.id} has no instances: give only the Lean file")
    if params or count is not None or plot is not None:
        raise InputError("a Lean file is checked without parameters, violation count or plot")


@functools.cache
def _constructions() -> "type[Judge]":
    """Imported late, since it needs NumPy."""
    from tcsexam_fast._verify.constructions.checking import Judge

    return Judge


def _require_one_file(task: Task, second: object) -> None:
    if second is not None:
        raise InputError(f"{task.id} has no instances: give only the witness")


def _refuse_construction_options(task: Task, count: int | None, plot: PathLike | None) -> None:
    if count is not None or plot is not None:
        raise InputError(f"{task.id} is no construction, so it has no violation count and no plot")


def check_answer(
    task: SolverTask,
    instance: Instance | Sources,
    answer: Sources | None,
    params: Params | None,
    budget: float,
    threads: int,
    cancel: Cancellation | None,
) -> Verdict:
    if type(instance) is Instance and instance._task is task and type(answer) is bytes:
        quick = not params and checking.judge_content(instance, answer, budget, threads, cancel)
        if quick:
            return quick
    if answer is None:
        raise InputError(f"{task.id} takes an instance and an answer")
    known_params = _known_params(task, params)
    control = Control(budget, threads, None, cancel)
    try:
        checker = _checker(task, instance, control)
    except JudgeError as error:
        is_swapped = _are_swapped(task, cast(Sources, instance), answer, cancel)
        hint = "; the instance and the answer are swapped" if is_swapped else ""
        return Verdict("judge_failed", reason=f"{error}{hint}")
    return checking.judge(
        task,
        checker,
        lambda: checking.read_answer(task, answer),
        known_params,
        control,
        allow_customary=True,
    )


def _are_swapped(
    task: SolverTask, instance: Sources, answer: Sources, cancel: Cancellation | None
) -> bool:
    """Whether a short check finds no fault with the first file of each in the other's place."""
    first, *attachments = answer if isinstance(answer, SEVERAL) and answer else (answer,)
    if any(is_path(f) and not os.path.isfile(f) for f in (instance, first)):
        return False  # A pipe cannot be read twice.
    control = Control(_SWAPPED_BUDGET, 1, None, cancel)
    try:
        verdict = checking.judge(
            task,
            checking.load(task, first, control),
            lambda: checking.read_answer(task, cast(Sources, (instance, *attachments))),
            {},
            control,
            allow_customary=True,
        )
    except (InputError, JudgeError):
        return False
    return verdict.status in ("ok", "unsolved")


def _checker(task: SolverTask, instance: Instance | Sources, control: Control) -> Checker:
    if not isinstance(instance, Instance):
        return checking.load(task, instance, control)
    if instance._task is not task and instance._task.folder != task.folder:
        raise InputError(f"the instance was loaded for {instance._task.id}, not for {task.id}")
    return instance._checker


def _known_params(task: SolverTask, params: Params | None) -> dict[str, str]:
    if not params:
        return {}
    if unknown := sorted(params.keys() - set(task.params)):
        known = ", ".join(task.params) or "none"
        raise InputError(f"{task.id} has no parameter {unknown[0]!r}; it takes: {known}")
    return {name: str(value) for name, value in params.items()}
