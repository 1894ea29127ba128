"""Lends out the host's cores, each group with a sandbox pinned to it.

Whoever holds a lease does all its work there, one step after another: staging, the timed run, the
check. So no two timed runs share a core, and no check shares one with a timed run.
"""

import errno
import os
import queue
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Self, TypeVar

from tcsexam_fast._base.errors import JudgeError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.parallel import POLL_S
from tcsexam_fast._native import Cancellation, Cancelled

from . import hardware
from .cores import Ledger, host_place, nearest_first
from .quota import quotas
from .sandbox import Sandbox, View, choose_protection, free_bytes, python_runtime
from .scratch import scratch_folder

Item = TypeVar("Item")

_SOLVERS_SHARE_OF_MEMORY = 0.9

_this_thread = threading.local()


class Machine:
    """A context manager. When it exits, no program that it started is alive."""

    def __init__(
        self,
        *,
        jobs: int | None = None,
        no_sandbox: bool = False,
        cgroup: PathLike | None = None,
        cancel: Cancellation | None = None,
        times_solvers: bool = False,
    ) -> None:
        """`jobs` limits the leases that are out at once.

        Machines that time solvers wait for one another's cores, all over the host. One that is
        made within a lease works on the cores of that lease.
        """
        require_positive("jobs", jobs)
        self.jobs = jobs
        self.protection = choose_protection(no_sandbox, cgroup)
        self.cores = hardware.usable_cores()
        self._quotas = quotas()
        self.num_cores = min([len(self.cores), *(quota.whole_cores for quota in self._quotas)])
        self.memory_mb = hardware.memory_mb()
        self.python, self.readable = python_runtime()
        self.stop = Cancellation()
        self._cancel = cancel
        self._shares_host = times_solvers and not getattr(_this_thread, "has_lease", False)
        self._leases = threading.Semaphore(jobs or self.num_cores)
        self._sandboxes: dict[tuple[int, ...], Sandbox] = {}
        self._view: View | None = None
        self._first_error: BaseException | None = None
        self._turn = threading.Lock()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        place = host_place() if self._shares_host else None
        self._cleanup = ExitStack()
        self.scratch = self._cleanup.enter_context(scratch_folder())
        self._ledger = Ledger(place or self.scratch, nearest_first(self.cores), self._quotas)
        return self

    def __exit__(self, *exception: object) -> None:
        with self._cleanup:
            for sandbox in self._sandboxes.values():
                self._cleanup.push(sandbox)

    def new_folder(self, purpose: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"{purpose}-", dir=self.scratch))

    def require_hidden(self, role: str, path: PathLike) -> None:
        if self.protection.mode != "none":
            self._view = self._view or View(self.readable)
            self._view.require_hidden(role, path)

    def cores_for(self, wanted: int) -> int:
        return min(wanted, self.num_cores)

    def memory_for(self, wanted_mb: int, num_cores: int) -> int:
        """What a solver on so many cores can have."""
        return min(wanted_mb, int(self.memory_mb * _SOLVERS_SHARE_OF_MEMORY))

    def most_at_once(self, num_cores: int, memory_mb: int) -> int:
        """How many such solvers are run side by side. A lone host does not reserve memory."""
        return self.num_cores // self.cores_for(num_cores)

    def description(self) -> dict[str, str | int]:
        return hardware.description()

    def departures(self, official_cores: int) -> tuple[str, ...]:
        """How this host falls short of the official conditions."""
        reasons = []
        if (cores := self.cores_for(official_cores)) < official_cores:
            reasons.append(f"a submission has {cores} core(s), not {official_cores}")
        return (*reasons, *self.shortcomings())

    def shortcomings(self) -> tuple[str, ...]:
        """The departures that hold for every task."""
        reasons = []
        if (paid := min((quota.cores for quota in self._quotas), default=1)) < 1:
            reasons.append(f"the CPU quota is {paid:.3g} of a core")
        if self.protection.mode == "none":
            reasons.append("there is no sandbox")
        return tuple(reasons)

    def require_free_space(self, least_bytes: int = 1) -> None:
        """On a full disk a program fails through no fault of its own: nothing may be recorded.

        One that takes much of the room itself is stopped earlier, and ends as "disk_limit".
        """
        if free_bytes(self.scratch) < least_bytes:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.scratch))

    @contextmanager
    def lease(self, num_cores: int) -> Iterator[Sandbox]:
        """Wait for cores, and pin this thread to them. `halt` ends the wait, as `each` does."""
        with ExitStack() as held:
            # Holding the turn while waiting keeps small requests from starving a large one.
            with self._turn:
                held.enter_context(self._leases)
                claim = self._ledger.claim(self.cores_for(num_cores), self.stop)
                cores = held.enter_context(claim)
            sandbox = self._sandbox_on(cores)
            held.callback(os.sched_setaffinity, 0, self.cores)
            os.sched_setaffinity(0, cores)
            held.callback(setattr, _this_thread, "has_lease", False)
            _this_thread.has_lease = True
            yield sandbox

    def _sandbox_on(self, cores: tuple[int, ...]) -> Sandbox:
        with self._lock:
            if self.stop.cancelled:
                raise Cancelled("cancelled")
            if cores not in self._sandboxes:
                # Beside other callers, any group may come up. Those that overlap ours are idle.
                if len(self._sandboxes) >= 2 * len(self.cores):
                    for idle in [group for group in self._sandboxes if set(group) & set(cores)]:
                        self._sandboxes.pop(idle).close()
                self._sandboxes[cores] = Sandbox(self.protection, cores, self.scratch)
            return self._sandboxes[cores]

    def call(self, work: Callable[[], Item]) -> Item:
        """Like `each`, for one piece of work."""
        results: list[Item] = []
        self.each(lambda once: results.append(once()), [work], 1)
        return results[0]

    def each(self, work: Callable[[Item], None], items: Iterable[Item], workers: int) -> None:
        """Do the work for every item, starting them in order. Any exception stops the machine."""
        remaining = iter(items)
        drawing = threading.Lock()
        endings: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

        def work_through() -> None:
            while not self.stop.cancelled:
                with drawing:
                    drawn = list(islice(remaining, 1))
                if not drawn:
                    return
                work(drawn[0])
            raise Cancelled("cancelled")

        def report_ending() -> None:
            try:
                work_through()
                endings.put(None)
            except BaseException as error:
                endings.put(error)

        with ExitStack() as joins:
            try:
                for _ in range(workers):
                    thread = threading.Thread(target=report_ending, daemon=False)
                    thread.start()
                    joins.callback(thread.join)
                while workers:
                    if self._cancel and self._cancel.cancelled:
                        raise Cancelled("cancelled")
                    with suppress(queue.Empty):
                        if failure := endings.get(timeout=POLL_S):
                            raise failure
                        workers -= 1
            except BaseException as error:
                raise self.halt(error) from None

    def halt(self, error: BaseException) -> BaseException:
        """Stop all work, and return the first cause: the stop makes other threads fail too."""
        if isinstance(error, OSError):
            error = JudgeError(str(error))
        with self._lock:
            self._first_error = self._first_error or error
            self.stop.cancel()
            for sandbox in self._sandboxes.values():
                sandbox.cancel()
            return self._first_error
