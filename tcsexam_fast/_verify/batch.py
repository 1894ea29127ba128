"""`check --batch`: a stream of requests in, a stream of verdicts out."""

import os
import stat
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Unpack

import msgspec

from tcsexam_fast._base import digests
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import is_path
from tcsexam_fast._base.options import CheckKeywords, CheckOptions, RunOptions, with_keywords_of
from tcsexam_fast._base.parallel import ordered_map
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue import track
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._host import hardware
from tcsexam_fast._native import Cancellation

from .answers.checking import Instance, Sources, instance_sources, load_instance
from .answers.task import SolverTask, find_solver_task
from .check import failure, options_for_many

Request = Mapping[str, Any] | str | bytes
"""The fields `task`, `instance`, `answer`, `params` and `id`, or a line of JSON that holds them.

For Lean, `header` and `statement` may stand for `task`, and `proof`, which is text, for `answer`.
"""

_FIELDS = ("task", "instance", "answer", "params", "id", "header", "statement", "proof")
_LINE_TYPES = (str, bytes)
_DECODER = msgspec.json.Decoder(dict[str, Any])


@with_keywords_of(CheckOptions)
def check_batch(
    requests: Iterable[Request],
    *,
    ray: str | None = None,
    cancel: Cancellation | None = None,
    **keywords: Unpack[CheckKeywords],
) -> Iterator[tuple[Any, Verdict]]:
    """Yield each request's `id` and verdict, in order, as soon as it is ready.

    A wrong request does not end the stream: it gets `judge_failed`, with a reason that starts with
    "bad request". Requests that follow one another on the same instance parse it once. One for
    a construction has no `instance`, and its `answer` may be the object itself. Nor has one
    for a Lean file, and the keywords apply as in `check`.
    With `ray`, the checks are made on the Ray cluster at that address.
    """
    options = options_for_many(keywords)
    if ray is not None:
        return _answered_on_cluster(requests, options, ray, cancel)
    threads = hardware.thread_count(options.threads)
    return _answered(_Checker(options, threads).verdict, requests, threads, cancel)


class _Checker:
    """Checks requests on this host, from so many threads."""

    def __init__(self, options: CheckOptions, num_threads: int) -> None:
        self.options = msgspec.structs.replace(options, threads=1)
        self._for_answers = msgspec.structs.replace(self.options, count_violations=None)
        self._instances = _RecentInstances(num_threads)

    def options_for(self, fields: Mapping[str, Any]) -> CheckOptions:
        return self.options if fields.get("instance") is None else self._for_answers

    def verdict(self, fields: Mapping[str, Any], stop: Cancellation) -> Verdict:
        task, instance = find_task(fields["task"], self.options.upstream), fields.get("instance")
        if instance is not None:
            instance = self._instances.load(find_solver_task(task), instance)
        request = track.Request(fields["answer"], instance, fields.get("params"))
        return track.track_of(task).check(task, request, self.options_for(fields), stop)


def _answered_on_cluster(
    requests: Iterable[Request], options: CheckOptions, address: str, cancel: Cancellation | None
) -> Iterator[tuple[Any, Verdict]]:
    """A request that cannot travel is answered here, and so gets the message of a local batch."""
    from tcsexam_fast._cluster import executor_for
    from tcsexam_fast._host.executor import CANNOT_TRAVEL

    here = _Checker(options, 1)
    # The check of a Lean file makes a sandbox of its own.
    with executor_for(RunOptions(ray=address, no_sandbox=True), cancel) as executor:

        def verdict_on(fields: Mapping[str, Any], stop: Cancellation) -> Verdict:
            request = track.Request(fields["answer"], fields.get("instance"), fields.get("params"))
            try:
                task = find_task(fields["task"], options.upstream)
                job = track.track_of(task).check_job(task, request, here.options_for(fields))
            except InputError:
                return here.verdict(fields, stop)
            verdict, _ = executor.run(job)
            is_unsent = verdict.status == "judge_failed" and verdict.reason.startswith(
                CANNOT_TRAVEL
            )
            return here.verdict(fields, stop) if is_unsent else verdict

        threads = hardware.thread_count(options.threads or executor.num_cores)
        yield from _answered(verdict_on, requests, threads, cancel, executor.halt)


def _answered(
    verdict_on: Callable[[Mapping[str, Any], Cancellation], Verdict],
    requests: Iterable[Request],
    num_threads: int,
    cancel: Cancellation | None,
    abort: Callable[[], object] | None = None,
) -> Iterator[tuple[Any, Verdict]]:
    """`verdict_on` gets the fields of each request that is well formed."""

    def answer(request: Request, stop: Cancellation) -> tuple[Any, Verdict]:
        fields: Mapping[str, Any] = {}
        try:
            fields = _as_mapping(request)
            verdict = verdict_on(_well_formed(fields), stop)
        except (InputError, JudgeError) as error:
            verdict = failure(error)
        return fields.get("id"), verdict

    filled = (each for each in requests if not isinstance(each, _LINE_TYPES) or each.strip())
    return ordered_map(answer, filled, num_threads, cancel, abort)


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


def _well_formed(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    for name in fields:
        if name not in _FIELDS:
            raise InputError(f"unknown field {name!r}; the fields are {', '.join(_FIELDS)}")
    if (proof := fields.get("proof")) is not None:
        if not isinstance(proof, str) or fields.get("answer") is not None:
            raise InputError("`proof` must be text, and stands in the place of `answer`")
        fields = {**fields, "answer": proof.encode(errors="replace")}
    if fields.get("statement") is not None:
        from .lean.statements import lean_task

        if fields.get("task") is not None:
            raise InputError("`statement` stands in the place of `task`; give only one")
        fields = {**fields, "task": lean_task(fields.get("header") or "", fields["statement"])}
    elif fields.get("header") is not None:
        raise InputError("`header` goes with `statement`")
    elif not is_path(fields.get("task")) and not isinstance(fields.get("task"), Task):
        raise InputError("`task` must be an id or the path of a task folder")
    if fields.get("answer") is None:
        raise InputError("`answer` is missing")
    if (params := fields.get("params")) and not isinstance(params, Mapping):
        raise InputError("`params` must be an object")
    return fields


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
            return load_instance(task, source)
        with self._lock:
            entry = self._entries.setdefault(identity, _Entry())
            self._entries.move_to_end(identity)
            if len(self._entries) > self._capacity:
                self._entries.popitem(last=False)
        with entry.lock:
            entry.instance = entry.instance or load_instance(task, source)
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
