"""The queue of gradings. One runs at a time, on all the grading cores, and owners take turns."""

import errno
import functools
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._host.sandbox import remove_tree
from tcsexam_fast._native import Cancellation, Cancelled
from tcsexam_fast._solver.source import require_language
from tcsexam_fast._solver.submission import find_submission

from . import batches, uploads
from .access import JUDGE, require_judge, require_set, within_limit
from .checks import decode
from .faults import Error, Fault, error_of, log
from .grading import grade_job
from .job_store import JobStore, Request, Started
from .library import Library
from .messages import BatchRules, Job, Jobs, Many, SetName, State
from .settings import Settings

# A job that brings the server down each time must not keep it down.
MAX_STARTS = 5
# The pauses before a job that met a fault is tried again. Other jobs run meanwhile.
_RETRY_PAUSES_S = (0.5, 2, 5, 15, 30, 60, 120, 300)
_MANY = msgspec.json.Decoder(Many)
_STORE_PAUSE_S = 5.0
_SHORTAGES = (errno.EAGAIN, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOSPC)
_SHORTAGE_WORDS = (*map(os.strerror, _SHORTAGES), "MemoryError", "the host", "disk")


@dataclass(frozen=True, slots=True)
class _Retry:
    """A job that waits after a fault. A restart forgets this, and so tries the job at once."""

    faults: int
    message: str
    not_before: float


class JobQueue:
    """A context manager. A job that runs when it exits resumes after the next start."""

    def __init__(self, settings: Settings, library: Library, store: JobStore) -> None:
        self._settings = settings
        self._library = library
        self._store = store
        self._changed = threading.Condition()
        self._running: dict[str, Cancellation] = {}
        self._last_turn: dict[str, float] = {}
        self._retries: dict[str, _Retry] = {}
        self._watchers: dict[Callable[[], object], str] = {}
        self._is_closing = False
        self._thread = threading.Thread(target=self._work, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        with self._changed:
            self._is_closing = True
            for stop in self._running.values():
                stop.cancel()
            self._changed.notify_all()
        self._thread.join()

    def submit(
        self,
        caller: str,
        body: bytes,
        stop: Cancellation,
        *,
        task: str,
        set_name: SetName,
        time_limit: float | None,
        language: str | None,
    ) -> Job:
        require_set(caller, set_name)
        require_language(language)
        limit_s = within_limit(caller, "time_limit", time_limit, self._library.time_limit_s(task))
        max_bytes = self._settings.max_unpacked_bytes
        job = self.add(
            caller,
            task,
            set_name,
            limit_s,
            lambda f: uploads.store(body, language, f, max_bytes, stop),
        )
        return self.get(caller, job)

    def submit_many(self, caller: str, body: bytes, stop: Cancellation) -> Job:
        asked, max_bytes = decode(_MANY, body), self._settings.max_unpacked_bytes
        rules, limit_s = batches.admitted(caller, asked, self._library, self._settings)
        store = functools.partial(batches.store, asked, max_bytes=max_bytes, stop=stop)
        return self.get(caller, self.add(caller, asked.task, asked.set, limit_s, store, rules))

    def add(
        self,
        owner: str,
        task: str,
        set_name: SetName,
        limit_s: float,
        store: Callable[[Path], Path],
        batch: BatchRules | None = None,
    ) -> str:
        """`store` makes the submission in the job's folder. Returns the job's id."""
        self._library.folder(task, set_name)
        found = self._library.solver_task(task)
        limit_s = found.limit_in_force_s(limit_s)
        self._require_room(owner)
        with self._store.new_folder() as folder:
            path = store(folder)
            request = Request(
                task, set_name, limit_s, path.name, find_submission(found, path).digest, batch
            )
            with self._changed:
                self._require_room(owner)
                self._store.add(folder.name, owner, request)
                self._changed.notify_all()
        return folder.name

    def get(self, caller: str, job: str) -> Job:
        return self._store.get(job, _owner_seen_by(caller))

    @contextmanager
    def watching(self, job: str, on_end: Callable[[], object]) -> Iterator[None]:
        """`on_end` is called, from any thread, if the job ends meanwhile. This never waits."""
        self._watchers[on_end] = job
        try:
            yield
        finally:
            del self._watchers[on_end]

    def _tell_watchers(self, job: str) -> None:
        for on_end, watched in list(self._watchers.items()):
            if watched == job and not self._store.is_unfinished(job):
                on_end()

    def newest(self, caller: str, state: State | None, limit: int, offset: int) -> Jobs:
        return Jobs(self._store.newest(_owner_seen_by(caller), state, limit, offset))

    def counts(self) -> dict[State, int]:
        return self._store.counts()

    def cancel(self, caller: str, job: str) -> Job:
        with self._changed:
            if (state := self.get(caller, job).state) in ("done", "failed"):
                raise Fault("conflict", f"the job is already {state}")
            self._stop(job)
            return self.get(caller, job)

    def delete(self, caller: str, job: str) -> None:
        require_judge(caller, "delete jobs")
        with self._changed:
            if not self._store.has(job):  # One whose result is damaged can go too.
                raise Fault("not_found", "there is no such job")
            self._stop(job)
            self._store.forget(job)
            if job in self._running:
                return  # Its folder goes when its solvers have ended.
        remove_tree(self._store.folder(job))

    def _stop(self, job: str) -> None:
        self._store.cancel(job)
        self._tell_watchers(job)
        self._retries.pop(job, None)
        if job in self._running:
            self._running[job].cancel()

    def _require_room(self, caller: str) -> None:
        if self._store.count_unfinished(caller) >= (most := self._settings.max_queue):
            raise Fault("queue_full", f"{caller} already has {most} unfinished job(s)")

    def _work(self) -> None:
        os.sched_setaffinity(0, self._settings.grading_cores)
        while not self._is_closing:
            try:
                if started := self._next():
                    self._see_through(started)
            except Exception:
                log.exception("cannot store the state of a job")
                with self._changed:
                    self._changed.wait_for(lambda: self._is_closing, _STORE_PAUSE_S)

    def _next(self) -> Started | None:
        with self._changed:
            self._store.requeue_running()
            while not self._is_closing:
                now = time.monotonic()
                pauses = {job: r.not_before - now for job, r in self._retries.items()}
                paused = {job: left_s for job, left_s in pauses.items() if left_s > 0}
                if waiting := self._store.next_of_each_owner(but=paused):
                    owner = min(waiting, key=lambda name: self._last_turn.get(name, 0))
                    self._last_turn[owner] = time.monotonic()
                    started = self._store.start(waiting[owner])
                    self._running[started.id] = Cancellation()
                    return started
                self._changed.wait(min(paused.values(), default=None))
            return None

    def _see_through(self, job: Started) -> None:
        store = self._store
        with self._changed:
            earlier = self._retries.pop(job.id, None)
        try:
            if job.starts > MAX_STARTS:
                message = f"the server went down {MAX_STARTS} times during this job"
                store.fail(job.id, error_of(JudgeError(message)))
                return
            result = grade_job(
                self._settings,
                self._library,
                job.request,
                store.folder(job.id),
                lambda graded: store.set_graded(job.id, graded),
                self._running[job.id],
            )
            store.finish(job.id, result)
        except Cancelled:
            store.put_back(job.id)
        except Exception as exception:  # The request was found good, so the fault is the server's.
            self._retry_or_fail(job.id, exception, earlier)
        finally:
            with self._changed:
                del self._running[job.id]
                is_deleted = not store.has(job.id)
            self._tell_watchers(job.id)
            if is_deleted:
                remove_tree(store.folder(job.id))

    def _retry_or_fail(self, job: str, exception: Exception, earlier: _Retry | None) -> None:
        """A fault is taken to last once it recurs word for word, unless it names a shortage."""
        message, faults = error_of(exception).message, earlier.faults if earlier else 0
        is_shortage = any(words in f"{exception!r}" for words in _SHORTAGE_WORDS)
        is_lasting = earlier is not None and earlier.message == message and not is_shortage
        if is_lasting or faults == len(_RETRY_PAUSES_S):
            self._store.fail(job, Error("judge_failed", message))
            return
        with self._changed:
            if not self._running[job].cancelled:
                not_before = time.monotonic() + _RETRY_PAUSES_S[faults]
                self._retries[job] = _Retry(faults + 1, message, not_before)
            self._store.put_back(job)


def _owner_seen_by(caller: str) -> str | None:
    return None if caller == JUDGE else caller
