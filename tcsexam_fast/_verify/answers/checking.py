"""Loads instances and checks answers, and decides whose fault each failure is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from tcsexam_fast import _native
from tcsexam_fast._base import files
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike, Source
from tcsexam_fast._base.verdict import Verdict, exact_text
from tcsexam_fast._catalogue.find import task_address
from tcsexam_fast._host.hardware import MEGABYTE
from tcsexam_fast._native import Cancellation, Cancelled, Control, Rejection, Text, Undecided
from tcsexam_fast._verify.answers.task import find_solver_task

from . import names
from .graders import Checker, GraderFailed, Outcome, find_loader
from .task import SolverTask, gain

Sources = Source | tuple[Source, ...]
"""One file, or all the files of an instance or an answer that has several."""

SEVERAL = (tuple, list)
"""The types in which several files are given."""

BROKEN_INSTANCE = "broken instance"
"""Begins the message when the fault lies in the instance's content, and not with its grader."""

GRADER_FAILED = "the answer brought down its checker"
"""Begins the reason of an `undecided` verdict when the grader raised, exited, died or timed out."""


class Instance:
    """An instance that is parsed once and can be checked against from many threads.

    It is pickled as the content of its files, and parsed again where it arrives.
    """

    __slots__ = ("_checker", "_files", "_task", "_task_name")

    def __init__(
        self, task: SolverTask, checker: Checker, task_name: PathLike, files: Sequence[Text] = ()
    ) -> None:
        """`task_name` is as the caller gave it. One that no caller gets needs no `files`."""
        self._task = task
        self._checker = checker
        self._task_name = task_name
        self._files = files

    def __repr__(self) -> str:
        return f"<Instance of {self._task.id}>"

    def __reduce__(self) -> tuple[object, ...]:
        files = [(file.name, bytes(file)) for file in self._files]
        return _unpickle, (task_address(self._task), files)


def _unpickle(task_name: str, contents: list[tuple[str, bytes]]) -> Instance:
    task = find_solver_task(task_name)
    files = [Text(name, content) for name, content in contents]
    return Instance(task, parse(task, files), task_name, files)


def instance_sources(task: SolverTask, source: Sources) -> Sequence[Source]:
    """All the files of an instance, found beside the first where only that is given."""
    patterns = task.instance.files
    if isinstance(source, SEVERAL):
        if len(source) == len(patterns):
            return source
    elif len(patterns) == 1:
        return (source,)
    elif files.is_path(source):
        path = Path(source)
        if name := names.name_of_file(task.instance, path.name):
            return (path, *names.companions(task.instance, path.parent, name))
    raise InputError(
        f"an instance of {task.id} is the files {', '.join(patterns)}: "
        "give the path of the first, or a tuple of them all"
    )


def load(task: SolverTask, source: Sources, control: Control | None = None) -> Checker:
    """Raises InputError if a file cannot be read, and JudgeError if it is broken."""
    return parse(task, read_instance(task, source), control)


def load_instance(task: SolverTask, source: Sources, control: Control | None = None) -> Instance:
    """For our own use. Only a user's grader needs the content again, to try the baseline on it."""
    files = read_instance(task, source)
    return Instance(
        task, parse(task, files, control), task.id, files if task.has_own_grader else ()
    )


def load_for_keeping(task_name: PathLike, source: Sources) -> Instance:
    """Like `load`, but the content stays at hand for pickling."""
    task = find_solver_task(task_name)
    files = read_instance(task, source)
    return Instance(task, parse(task, files), task_name, files)


def read_instance(task: SolverTask, source: Sources) -> list[Text]:
    sources = instance_sources(task, source)
    try:
        return [files.read(f, "instance") for f in sources]
    except (Rejection, MemoryError) as error:
        raise _instance_fault(error) from None


def decode_instance(texts: Iterable[Text]) -> list[Text]:
    """Like `read_instance`, for files that have been read as they are."""
    try:
        return [files.decode(text, files.MAX_FILE_BYTES) for text in texts]
    except (Rejection, MemoryError) as error:
        raise _instance_fault(error) from None


def parse(task: SolverTask, files: Sequence[Text], control: Control | None = None) -> Checker:
    loader = find_loader(task, control)
    try:
        return loader(files)
    except (InputError, JudgeError, Cancelled):
        raise
    except Exception as error:
        raise _instance_fault(error) from error


def _instance_fault(error: Exception) -> JudgeError:
    if isinstance(error, Rejection):
        return JudgeError(f"{BROKEN_INSTANCE}: {error}")
    return JudgeError(f"the instance could not be loaded: {error!r}")


def answer_limit_bytes(task: SolverTask) -> int:
    return task.run.output_mb * MEGABYTE


def read_answer(task: SolverTask, answer: Sources) -> list[Text]:
    sources = answer if isinstance(answer, SEVERAL) else (answer,)
    most = 1 + len(task.run.attachments)
    if not 1 <= len(sources) <= most:
        raise InputError(f"an answer to {task.id} has at most {most} file(s), not {len(sources)}")
    limit = answer_limit_bytes(task)
    return [files.read(f, "answer", limit) for f in sources]


def judge(
    task: SolverTask,
    checker: Checker,
    read_files: Callable[[], Sequence[Text]],
    params: Mapping[str, str],
    control: Control,
    *,
    allow_customary: bool,
) -> Verdict:
    """The verdict on one answer. Whatever the answer does to its checker, it is never our fault."""
    return _verdict(
        task, params, lambda: checker.check(read_files(), params, allow_customary, control)
    )


def judge_content(
    instance: Instance, content: bytes, budget: float, threads: int, cancel: Cancellation | None
) -> Verdict | None:
    """A short cut for plain content, without parameters, to a native grader. Else None."""
    task, checker = instance._task, instance._checker
    if type(checker) is not _native.Instance or files.needs_decoding(content):
        return None
    if len(content) > answer_limit_bytes(task):
        return None
    return _verdict(task, {}, lambda: checker.check_content(content, budget, threads, cancel))


def _verdict(task: SolverTask, params: Mapping[str, str], check: Callable[[], Outcome]) -> Verdict:
    try:
        outcome = check()
        if isinstance(outcome, str):
            return Verdict("invalid", None, outcome)
        solved, value, reason = outcome
        exact = exact_text(value)
    except (InputError, Cancelled):
        raise
    except Rejection as error:
        return Verdict("invalid", reason=str(error))
    except Undecided as error:
        return Verdict("undecided", reason=str(error))
    except JudgeError as error:
        return Verdict("judge_failed", reason=str(error))
    except GraderFailed as error:
        return Verdict("undecided", reason=f"{GRADER_FAILED}: {error}")
    except Exception as error:
        return Verdict("undecided", reason=f"{GRADER_FAILED}: {error!r}")
    if solved and task.scoring.solved_at_k and "K" in params:
        target = _number("K", params["K"])
        if gain(task.scoring.solved_at_k, value, target) < 0:
            solved, reason = False, f"valid, but {value} does not reach K = {target}"
    return Verdict("ok" if solved else "unsolved", value, reason, exact)


def _number(name: str, text: str) -> int | float:
    try:
        with suppress(ValueError):  # A double would round a long integer.
            return int(text)
        number = float(text)
        return int(number) if number == int(number) else number
    except (ValueError, OverflowError):
        raise InputError(f"the parameter {name} must be a finite number, not {text!r}") from None
