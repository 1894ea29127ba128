"""`check`, `check_many` and `load_instance`: verdicts on files that already exist."""

from collections.abc import Iterable, Mapping

from . import _host
from ._catalogue import find_solver_task
from ._errors import InputError, JudgeError, require_positive
from ._files import PathLike, is_path
from ._graders import Checker
from ._native import Cancellation, Control
from ._solver import checking
from ._solver.checking import Instance, Sources
from ._solver.task import SolverTask
from ._verdict import Verdict

Params = Mapping[str, object]


def load_instance(task: PathLike, source: Sources) -> Instance:
    """Parse an instance once, for use in place of its path. A broken one raises JudgeError."""
    found = find_solver_task(task)
    return Instance(found, checking.load(found, source))


def check(
    task: PathLike,
    instance: Instance | Sources,
    answer: Sources | None = None,
    *,
    params: Params | None = None,
    budget: float = 1.0,
    threads: int | None = None,
    cancel: Cancellation | None = None,
) -> Verdict:
    """Grade one answer to an instance. A string is a path, and bytes are content.

    `budget` scales the work allowed before the verdict is `undecided`. Raises InputError for an
    unknown task or an unreadable path, and Cancelled once `cancel` is raised.
    """
    require_positive("budget", budget)
    found = find_solver_task(task)
    if answer is None:
        raise InputError(f"{found.id} takes an instance and an answer")
    known_params = _known_params(found, params)
    try:
        checker = _checker(found, instance)
    except JudgeError as error:
        return Verdict("judge_failed", reason=str(error))
    control = Control(budget, _host.thread_count(threads), None, cancel)
    return checking.judge(
        found,
        checker,
        lambda: checking.read_answer(found, answer),
        known_params,
        control,
        allow_customary=True,
    )


def check_many(
    task: PathLike,
    instance: Instance | Sources,
    answers: Iterable[Sources] | None = None,
    *,
    params: Params | None = None,
    budget: float = 1.0,
    threads: int | None = None,
    cancel: Cancellation | None = None,
) -> list[Verdict]:
    """Grade many answers to one instance on all cores, and return their verdicts in order."""
    from ._parallel import ordered_map

    found = find_solver_task(task)
    if answers is None or is_path(answers) or isinstance(answers, bytes):
        raise InputError(f"{found.id} takes an instance and a sequence of answers")
    try:
        loaded = Instance(found, _checker(found, instance))
    except JudgeError as error:
        return [Verdict("judge_failed", reason=str(error)) for _ in answers]

    def check_one(answer: Sources, stop: Cancellation) -> Verdict:
        return check(task, loaded, answer, params=params, budget=budget, threads=1, cancel=stop)

    return list(ordered_map(check_one, answers, _host.thread_count(threads), cancel))


def _checker(task: SolverTask, instance: Instance | Sources) -> Checker:
    if not isinstance(instance, Instance):
        return checking.load(task, instance)
    if instance._task.folder != task.folder:
        raise InputError(f"the instance was loaded for {instance._task.id}, not for {task.id}")
    return instance._checker


def _known_params(task: SolverTask, params: Params | None) -> dict[str, str]:
    if not params:
        return {}
    if unknown := sorted(params.keys() - set(task.params)):
        known = ", ".join(task.params) or "none"
        raise InputError(f"{task.id} has no parameter {unknown[0]!r}; it takes: {known}")
    return {name: str(value) for name, value in params.items()}
