"""From the body of a request to verdicts. All of it runs off the event loop."""

import codecs
import functools
import io
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import is_compressed, unpacking_reader
from tcsexam_fast._base.parallel import ordered_map
from tcsexam_fast._native import Cancellation, Cancelled, Rejection
from tcsexam_fast._verify.answers.checking import BROKEN_INSTANCE, Instance
from tcsexam_fast._verify.check import check, load_instance
from tcsexam_fast._verify.lean.statements import lean_task

from .access import require_set, within_limit
from .faults import Fault, error_of
from .library import Library, Offer
from .messages import Batch, Check, Content, Files, Outcome, Outcomes, Verdict
from .metrics import Metrics
from .settings import Settings

Message = TypeVar("Message")
Loader = Callable[[str, tuple[bytes, ...]], Instance]

_CHECK = msgspec.json.Decoder(Check)
_BATCH = msgspec.json.Decoder(Batch)
_CHUNK_BYTES = 1 << 20


class Checks:
    def __init__(self, settings: Settings, library: Library, metrics: Metrics) -> None:
        self._settings = settings
        self._library = library
        self._metrics = metrics
        self._threads = len(settings.check_cores)

    def one(self, caller: str, body: bytes, stop: Cancellation) -> Verdict:
        return self._verdict(caller, decode(_CHECK, body), load_instance, self._threads, stop)

    def batch(self, caller: str, body: bytes, stop: Cancellation) -> Outcomes:
        """Checks that follow one another on the same instance parse it once."""
        requests = decode(_BATCH, body).checks
        load = functools.lru_cache(self._threads)(load_instance)

        def outcome(request: Check, stop: Cancellation) -> Outcome:
            if stop.cancelled:
                raise Cancelled("cancelled")
            try:
                return Outcome(verdict=self._verdict(caller, request, load, 1, stop))
            except Cancelled:
                raise
            except Exception as exception:
                return Outcome(error=error_of(exception))

        if self._threads == 1:
            return Outcomes([outcome(request, stop) for request in requests])
        return Outcomes(list(ordered_map(outcome, requests, self._threads, stop)))

    def _verdict(
        self, caller: str, request: Check, load: Loader, threads: int, stop: Cancellation
    ) -> Verdict:
        settings = self._settings
        require_set(caller, request.set)
        budget = within_limit(caller, "budget", request.budget, settings.budget)
        offer = self._offer(request)
        files, params = self._arguments(offer, request, load)
        found = check(
            offer.address or offer.task,
            *files,
            params=params,
            budget=budget,
            threads=threads,
            cancel=stop,
            count_violations=request.count_violations,
            upstream=settings.upstream,
            lean_project=settings.lean_project,
            no_sandbox=settings.no_sandbox,
        )
        self._metrics.count_verdict(offer.task.track, found.status)
        if found.status == "judge_failed":
            raise JudgeError(found.reason)
        return Verdict(
            found.status,
            found.value,
            found.reason,
            found.exact,
            found.reward,
            found.milestone,
            found.culprit,
            found.violations,
            found.checkpoint_credit,
            found.diagnostics,
            found.second_check,
            provisional=found.status == "undecided",
        )

    def _offer(self, request: Check) -> Offer:
        if request.task is not None and request.statement is None and request.header is None:
            return self._library.offer(request.task)
        if request.task is not None or request.statement is None:
            raise InputError("give either `task`, or `statement` with its `header`")
        return Offer("", lean_task(request.header or "", request.statement))

    def _arguments(
        self, offer: Offer, request: Check, load: Loader
    ) -> tuple[tuple[Any, ...], dict[str, Any] | None]:
        """The files and parameters for `check`. What came from the request is always bytes."""
        given = request.proof if request.answer is None else request.answer
        if given is None or None not in (request.answer, request.proof):
            raise InputError("give either `answer` or `proof`")
        contents = self._contents(given)
        answer = contents[0] if len(contents) == 1 else contents
        task, name = offer.task, request.instance_name
        if not task.instance_files:
            if request.instance is not None or name is not None or len(contents) != 1:
                raise InputError(f"{task.id} has no instances: give one file, as `answer`")
            return contents, request.params
        if name is not None and request.instance is None:
            instance = self._library.instance(task.id, request.set, name)
            return (self._library.loaded(instance), answer), instance.params | (
                request.params or {}
            )
        if name is not None or request.instance is None:
            raise InputError(f"{task.id} needs either `instance` or `instance_name`")
        contents = self._contents(request.instance)
        if len(contents) != len(task.instance_files):
            raise InputError(f"`instance` must list the files {', '.join(task.instance_files)}")
        try:
            return (load(offer.address, contents), answer), request.params
        except JudgeError as error:
            if str(error).startswith(BROKEN_INSTANCE):
                raise InputError(str(error)) from None
            raise

    def _contents(self, files: Files) -> tuple[bytes, ...]:
        if isinstance(files, list):
            return tuple(map(self._content, files))
        return (self._content(files),)

    def _content(self, file: Content) -> bytes:
        content = file.encode() if isinstance(file, str) else file.base64
        if is_compressed(content):
            _require_unpacks_within(content, self._settings.max_unpacked_bytes)
        return content


def decode(decoder: "msgspec.json.Decoder[Message]", body: bytes) -> Message:
    try:
        return decoder.decode(body.removeprefix(codecs.BOM_UTF8))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(f"the body is not as /openapi.json describes it: {error}") from None


def _require_unpacks_within(content: bytes, max_bytes: int) -> None:
    """The graders' own limits are gigabytes, which a small request must not be able to claim."""
    read = unpacking_reader(io.BufferedReader(io.BytesIO(content)), "content")
    total = 0
    try:
        while total <= max_bytes and (chunk := read(_CHUNK_BYTES)):
            total += len(chunk)
    except Rejection:
        return  # The check meets the same damage, and says whose fault it is.
    if total > max_bytes:
        raise Fault("too_large", f"a file unpacks to more than {max_bytes} bytes")
