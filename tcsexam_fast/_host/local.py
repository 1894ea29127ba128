"""The executor on this host: lends out its cores, each group with a sandbox pinned to it.

Whoever holds a lease does all its work there, one step after another: staging, the timed run, the
check. So no two timed runs share a core, and no check shares one with a timed run.
"""

import errno
import functools
import os
import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import Self

from tcsexam_fast._base.files import PathLike
from tcsexam_fast._native import Cancellation, Cancelled

from . import fork_servers, hardware
from .cores import CoreLocks, host_place, nearest_first
from .executor import Executor, HostUnfit, Job, Node, Result
from .quota import quotas
from .sandbox import Job as SandboxJob
from .sandbox import Sandbox, Usage, choose_protection, free_bytes, remove_tree

MAX_TRIES = 3
"""Of a run that others disturb."""

_SOLVERS_SHARE_OF_MEMORY = 0.9

_this_thread = threading.local()


class LocalExecutor(Executor):
    node_id: str | None = None
    """Set where it does the jobs of a cluster."""

    def __init__(
        self,
        *,
        jobs: int | None = None,
        no_sandbox: bool = False,
        cgroup: PathLike | None = None,
        cancel: Cancellation | None = None,
        times_solvers: bool = False,
        max_cores: int = hardware.MAX_THREADS,
    ) -> None:
        """Executors that time solvers wait for one another's cores and memory, all over the host.

        One that is made within a lease works on the cores of that lease.
        """
        super().__init__(jobs, cancel)
        self.protection = choose_protection(no_sandbox, cgroup)
        self.cores = hardware.usable_cores()
        self._quotas = quotas()
        self._num_cores = min(
            len(self.cores), max_cores, *(each.whole_cores for each in self._quotas)
        )
        self._memory_mb = int(hardware.memory_mb() * _SOLVERS_SHARE_OF_MEMORY)
        self._shares_host = times_solvers and not getattr(_this_thread, "has_lease", False)
        self._leases = threading.Semaphore(jobs or self._num_cores)
        self._sandboxes: dict[tuple[int, ...], Sandbox] = {}
        self._borrowed: set[Sandbox] = set()
        self._turn = threading.Lock()

    def __enter__(self) -> Self:
        place = host_place() if self._shares_host else None
        super().__enter__()
        self._cleanup.callback(self._close_sandboxes)
        self.shared = self.scratch
        self._locks = CoreLocks(
            place or self.scratch, nearest_first(self.cores), self._quotas, self._memory_mb
        )
        return self

    @functools.cached_property
    def nodes(self) -> Sequence[Node]:
        reasons = []
        if (paid := min((quota.cores for quota in self._quotas), default=1)) < 1:
            reasons.append(f"the CPU quota is {paid:.3g} of a core")
        if self.protection.mode == "none":
            reasons.append("there is no sandbox")
        return [Node(self._num_cores, self._memory_mb, hardware.description(), tuple(reasons))]

    def map(self, jobs: Iterable[Job[Result]]) -> Iterator[Result]:
        def run_here(job: Job[Result]) -> Result:
            try:
                return job.run(self)
            except HostUnfit as error:
                return job.failed(str(error))

        remaining = iter(jobs)
        for first in remaining:
            fitting = self.max_parallel(min(first.cores, self._num_cores), first.memory_mb)
            threads = min(self.jobs or fitting, fitting)
            yield from self._on_threads(run_here, chain([first], remaining), threads)

    def call(self, work: Callable[[], Result]) -> Result:
        """On a thread of its own, so that this one can notice Ctrl-C and a cancellation."""
        (result,) = self._on_threads(lambda once: once(), [work], 1)
        return result

    def discard(self, group: str) -> None:
        remove_tree(self.shared / group)

    def halt(self, error: BaseException | None = None) -> BaseException | None:
        first_error = super().halt(error)
        with self._lock:
            for sandbox in (*self._sandboxes.values(), *self._borrowed):
                sandbox.cancel()
        return first_error

    def require_free_space(self, least_bytes: int = 1) -> None:
        """On a full disk a program fails through no fault of its own: nothing may be recorded.

        One that takes much of the room itself is stopped earlier, and ends as "disk_limit".
        """
        if free_bytes(self.scratch) < least_bytes:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.scratch))

    def undisturbed(
        self, num_cores: int, memory_mb: int, attempt: Callable[[Sandbox], tuple[Usage, Result]]
    ) -> tuple[Usage, Result]:
        """Repeat an attempt while the host disturbs it, on other cores where there are some.

        If the usage that is returned still names a disturbance, there can be no score.
        """
        disturbed: set[int] = set()
        for _ in range(MAX_TRIES):
            with self.lease(num_cores, memory_mb, disturbed) as sandbox:
                usage, result = attempt(sandbox)
            if not usage.disturbance:
                break
            disturbed.update(sandbox.cores)
        return usage, result

    @contextmanager
    def lease(
        self, num_cores: int, memory_mb: int = 0, avoided: Collection[int] = ()
    ) -> Iterator[Sandbox]:
        """Wait for cores and memory, and pin this thread to the cores. `halt` ends the wait."""
        count, memory_mb = min(num_cores, self._num_cores), min(memory_mb, self._memory_mb)
        with ExitStack() as held:
            # Holding the turn while waiting keeps small requests from starving a large one.
            with self._turn:
                held.enter_context(self._leases)
                cores = held.enter_context(self._locks.claim(count, self.stop, memory_mb, avoided))
            sandbox = self._sandbox_on(cores)
            held.callback(os.sched_setaffinity, 0, self.cores)
            os.sched_setaffinity(0, cores)
            held.callback(setattr, _this_thread, "has_lease", False)
            _this_thread.has_lease = True
            yield sandbox

    @contextmanager
    def fork_server(self, job: SandboxJob, version: Hashable) -> Iterator[fork_servers.ForkServer]:
        """For use within a lease. It outlives the executor, unless `halt` ends it."""
        with fork_servers.borrowed(self.protection, job, version) as server:
            with self._lock:
                self._require_going()
                self._borrowed.add(server.sandbox)
            yield server
            with self._lock:
                self._require_going()
                self._borrowed.remove(server.sandbox)

    def _require_going(self) -> None:
        if self.stop.cancelled:
            raise Cancelled("cancelled")

    def _close_sandboxes(self) -> None:
        with ExitStack() as closing:
            for sandbox in self._sandboxes.values():
                closing.push(sandbox)

    def _sandbox_on(self, cores: tuple[int, ...]) -> Sandbox:
        with self._lock:
            self._require_going()
            if cores not in self._sandboxes:
                # Beside other callers, any group may come up. Those that overlap ours are idle.
                if len(self._sandboxes) >= 2 * len(self.cores):
                    for idle in [group for group in self._sandboxes if set(group) & set(cores)]:
                        self._sandboxes.pop(idle).close()
                self._sandboxes[cores] = Sandbox(self.protection, cores, self.scratch)
            return self._sandboxes[cores]
