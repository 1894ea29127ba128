"""`check`, `check_many` and `load_instance`: verdicts on files that already exist."""

import os
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike, is_path
from tcsexam_fast._base.options import CheckKeywords, CheckOptions, with_keywords_of
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._catalogue.track import Request, track_of
from tcsexam_fast._native import Cancellation

from .answers.checking import Instance, Sources, load_for_keeping

if TYPE_CHECKING:
    from tcsexam_fast._host.local import LocalExecutor

Params = Mapping[str, object]
Witness = Sources | Iterable[Any]
"""A file, an array, nested lists, a dictionary in a JSON layout, or a NetworkX graph."""

BAD_REQUEST = "bad request: "
_MAX_TRAVELLING_BYTES = 2 << 30
_DEFAULTS = CheckOptions()


def load_instance(task: PathLike, source: Sources) -> Instance:
    """Parse an instance once, for use in place of its path. A broken one raises JudgeError."""
    return load_for_keeping(task, source)


@with_keywords_of(CheckOptions)
def check(
    task: PathLike | Task,
    instance: Instance | Witness,
    answer: Sources | None = None,
    *,
    params: Params | None = None,
    plot: PathLike | None = None,
    cancel: Cancellation | None = None,
    **keywords: Unpack[CheckKeywords],
) -> Verdict:
    """Grade one answer, witness or Lean file. A string is a path, and bytes are content.

    `budget` scales the work allowed before the verdict is `undecided`. For a construction,
    `count_violations` is the cap up to which they are counted, and `plot` an SVG file to draw.
    For a Lean file, `upstream` is a checkout of TCSExam, `lean_project` a built Lake project with
    the task's imports, and `time_limit` the seconds for compiling.
    Raises InputError for an unknown task or an unreadable path, and Cancelled once `cancel` is
    raised.
    """
    options = CheckOptions(**keywords) if keywords else _DEFAULTS
    # To look a task folder up again would take longer than a small check.
    if type(instance) is Instance and instance._task_name == task:
        found: Task = instance._task
    else:
        found = find_task(task, options.upstream)
    if answer is None:
        instance, answer = None, instance  # type: ignore[assignment]
    return track_of(found).check(found, Request(answer, instance, params, plot), options, cancel)


@with_keywords_of(CheckOptions)
def check_many(
    task: PathLike | Task,
    instance: Instance | Witness,
    answers: Iterable[Sources] | None = None,
    *,
    params: Params | None = None,
    cancel: Cancellation | None = None,
    **keywords: Unpack[CheckKeywords],
) -> list[Verdict]:
    """Grade many answers to one instance on all cores, and return their verdicts in order.

    A construction has no instance. Its witnesses come as an array with one for each first index,
    which is not copied, as a sequence, or as one file that holds them all. Lean files come as
    a sequence too.
    """
    options = options_for_many(keywords)
    found = find_task(task, options.upstream)
    request = (
        Request(instance, None, params) if answers is None else Request(answers, instance, params)
    )
    return track_of(found).check_many(found, request, options, cancel)


def options_for_many(keywords: CheckKeywords) -> CheckOptions:
    if keywords.get("kernel_export"):
        raise InputError("kernel_export names one file, and so goes with a single check")
    return CheckOptions(**keywords)


def failure(error: InputError | JudgeError) -> Verdict:
    """For where an exception would end the checks of others."""
    prefix = BAD_REQUEST if isinstance(error, InputError) else ""
    return Verdict("judge_failed", reason=f"{prefix}{error}")


@dataclass(frozen=True, slots=True)
class CheckJob:
    """One check, on cores that an executor lends. It gives the verdict and its seconds."""

    task: Task
    request: Request
    options: CheckOptions
    cores: int = 1
    memory_mb = 0
    group = "checks"
    is_sticky = False

    def run(self, host: "LocalExecutor") -> tuple[Verdict, float]:
        with host.lease(self.cores):
            started = time.perf_counter()
            try:
                verdict = track_of(self.task).check(
                    self.task, self.request, self.options, host.stop
                )
            except (InputError, JudgeError) as error:
                verdict = failure(error)
            return verdict, time.perf_counter() - started

    def failed(self, reason: str) -> tuple[Verdict, float]:
        return Verdict("judge_failed", reason=reason), 0.0


def for_job(source: Any) -> Any:
    """A job names its files by `Path`. Raises InputError for one that could not go with it."""
    if not is_path(source):
        return bytes(source) if isinstance(source, memoryview) else source
    if not os.path.isfile(source) or os.path.getsize(source) > _MAX_TRAVELLING_BYTES:
        raise InputError(f"{source} is no regular file of up to {_MAX_TRAVELLING_BYTES} bytes")
    return Path(source)
