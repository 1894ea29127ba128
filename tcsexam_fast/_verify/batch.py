"""`check --batch`: a stream of requests in, a stream of verdicts out."""

import functools
import os
import stat
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from tcsexam_fast._base import digests
from tcsexam_fast._base.errors import InputError, JudgeError, require_positive
from tcsexam_fast._base.files import PathLike, is_path
from tcsexam_fast._base.parallel import ordered_map
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import find_solver_task
from tcsexam_fast._host import hardware
from tcsexam_fast._native import Cancellation
from tcsexam_fast._verify.answers.checking import Instance, Sources, instance_sources, load
from tcsexam_fast._verify.answers.task import SolverTask

from .check import check, check_answer

Request = Mapping[str, Any] | str | bytes
"""The fields `task`, `instance`, `answer`, `params` and `id`, or a line of JSON that holds them."""

BAD_REQUEST = "bad request: "
_FIELDS = ("task", "instance", "answer", "params", "id")
_LINE_TYPES = (str, bytes)
_DECODER = msgspec.json.Decoder(dict[str, Any])


def check_batch(
    requests: Iterable[Request],
    *,
    budget: float = 1.0,
    threads: int | None = None,
    cancel: Cancellation | None = None,
    count_violations: int | None = None,
    upstream: PathLike | None = None,
    lean_project: PathLike | None = None,
    time_limit: float | None = None,
    no_sandbox: bool = False,
    ray: str | None = None,
) -> Iterator[tuple[Any, Verdict]]:
    """Yield each request's `id` and verdict, in order, as soon as it is ready.

    A wrong request does not end the stream: it gets `judge_failed`, with a reason that starts with
    "bad request". Requests that follow one another on the same instance parse it once. One for
    a construction has no `instance`, and its `answer` may be the object itself. Nor has one
    for a Lean file, to which `upstream` and the next three keywords apply as in `check`.
    With `ray`, the checks are made on the Ray cluster at that address.
    """
    require_positive("budget", budget)
    require_positive("count_violations", count_violations)
    require_positive("time_limit", time_limit)
    num_threads = hardware.thread_count(threads)
    options = Options(budget, count_violations, upstream, lean_project, time_limit, no_sandbox)
    if ray is not None:
        from tcsexam_fast._cluster import answers_on

        return answers_on(ray, requests, options, threads and num_threads, cancel)
    answerer = Answerer(num_threads)
    return answered(functools.partial(answerer.verdict, options), requests, num_threads, cancel)


@dataclass(frozen=True, slots=True)
class Options:
    budget: float
    count_violations: int | None
    upstream: PathLike | None
    lean_project: PathLike | None
    time_limit: float | None
    no_sandbox: bool


class Answerer:
    """Checks requests on this host, from so many threads."""

    def __init__(self, num_threads: int) -> None:
        self._instances = _RecentInstances(num_threads)

    def verdict(self, options: Options, fields: Mapping[str, Any], stop: Cancellation) -> Verdict:
        task, source = fields["task"], fields.get("instance")
        answer, params = fields["answer"], fields.get("params")
        try:
            if source is not None:
                found = find_solver_task(task)
                instance = self._instances.load(found, source)
                return check_answer(found, instance, answer, params, options.budget, 1, stop)
            return check(
                task,
                answer,
                params=params,
                budget=options.budget,
                threads=1,
                cancel=stop,
                count_violations=options.count_violations,
                upstream=options.upstream,
                lean_project=options.lean_project,
                time_limit=options.time_limit,
                no_sandbox=options.no_sandbox,
            )
        except (InputError, JudgeError) as error:
            return _failed(error)


def answered(
    verdict_on: Callable[[Mapping[str, Any], Cancellation], Verdict],
    requests: Iterable[Request],
    num_threads: int,
    cancel: Cancellation | None,
) -> Iterator[tuple[Any, Verdict]]:
    """`verdict_on` gets the fields of each request that is well formed."""

    def answer(request: Request, stop: Cancellation) -> tuple[Any, Verdict]:
        fields: Mapping[str, Any] = {}
        try:
            fields = _as_mapping(request)
            _require_fields(fields)
            verdict = verdict_on(fields, stop)
        except (InputError, JudgeError) as error:
            verdict = _failed(error)
        return fields.get("id"), verdict

    filled = (each for each in requests if not isinstance(each, _LINE_TYPES) or each.strip())
    return ordered_map(answer, filled, num_threads, cancel)


def _failed(error: InputError | JudgeError) -> Verdict:
    prefix = BAD_REQUEST if isinstance(error, InputError) else ""
    return Verdict("judge_failed", reason=f"{prefix}{error}")


def _as_mapping(request: Request) -> Mapping[str, Any]:
    if not isinstance(request, _LINE_TYPES):
        if not isinstance(request, Mapping):
            raise InputError(f"found {type(request).__name__}, wanted a mapping or a line of JSON")
        return request
    try:
        line = request.decode() if isinstance(request, bytes) else request
        return _DECODER.decode(line.removeprefix("\ufeff"))
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{request.strip()[:60]!r} is no JSON object: {error}") from None


def _require_fields(fields: Mapping[str, Any]) -> None:
    for name in fields:
        if name not in _FIELDS:
            raise InputError(f"unknown field {name!r}; the fields are {', '.join(_FIELDS)}")
    if not is_path(fields.get("task")):
        raise InputError("`task` must be an id or the path of a task folder")
    if fields.get("answer") is None:
        raise InputError("`answer` is missing")
    if (params := fields.get("params")) and not isinstance(params, Mapping):
        raise InputError("`params` must be an object")


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    instance: Instance | None = None


class _RecentInstances:
    """The last few instances that were read from files, for as long as the files stay the same."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._lock = threading.Lock()
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()

    def load(self, task: SolverTask, source: Instance | Sources) -> Instance:
        if isinstance(source, Instance):
            return source
        identity = _identity(task, source)
        if identity is None:
            return Instance(task, load(task, source), task.id)
        with self._lock:
            entry = self._entries.setdefault(identity, _Entry())
            self._entries.move_to_end(identity)
            if len(self._entries) > self._capacity:
                self._entries.popitem(last=False)
        with entry.lock:
            entry.instance = entry.instance or Instance(task, load(task, source), task.id)
            return entry.instance


def _identity(task: SolverTask, source: Sources) -> Hashable | None:
    identity: list[Hashable] = [id(task)]  # Its instance keeps the task alive, and so this unique.
    now_ns = time.time_ns()
    for file in instance_sources(task, source):
        if not is_path(file):
            return None
        try:
            status = os.stat(file)
        except (OSError, ValueError):
            return None
        if not stat.S_ISREG(status.st_mode) or (stamp := digests.stamp(status, now_ns)) is None:
            return None
        identity.append(stamp)
    return tuple(identity)
