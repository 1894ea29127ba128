"""The interface behind which jobs are run, on this host (local.py) or on a Ray cluster.

A job says how many cores and how much memory it needs, and is run on whichever host has them. So it
must be picklable, and it names the files that it reads by `Path`: those travel with it.
"""

import abc
import functools
import tempfile
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar
from weakref import WeakSet

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.parallel import unordered_map
from tcsexam_fast._native import Cancellation

from .sandbox import Protection, View, python_runtime
from .scratch import scratch_folder

if TYPE_CHECKING:
    from .local import LocalExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")
Made = TypeVar("Made", covariant=True)


CANNOT_TRAVEL = "the job cannot be sent to the cluster: "


class HostUnfit(JudgeError):
    """This host cannot do the job, for want of a tool, say. Another host might."""


class Job(Protocol[Made]):
    @property
    def cores(self) -> int: ...

    @property
    def memory_mb(self) -> int: ...

    @property
    def group(self) -> str:
        """The jobs of a group share what they leave in `host.shared / group`."""

    @property
    def is_sticky(self) -> bool:
        """Whether it should run where the last job of its group did, if that host still lives."""

    def run(self, host: "LocalExecutor") -> Made:
        """It takes its cores from `host`. A cluster may run it again, if its worker is lost."""

    def failed(self, reason: str) -> Made:
        """The result if no host could run it."""


@dataclass(frozen=True, slots=True)
class Node:
    """What one host offers to solvers."""

    cores: int
    memory_mb: int
    description: dict[str, str | int]
    shortcomings: tuple[str, ...]
    """Its departures from the official conditions that hold for every task."""


class Executor(abc.ABC):
    """A context manager, safe from many threads. When it exits, no program of its is alive."""

    protection: Protection

    def __init__(self, jobs: int | None, cancel: Cancellation | None) -> None:
        """At most `jobs` run at once."""
        self.jobs = jobs
        self.stop = Cancellation()
        self.python, self.readable = python_runtime()
        self._cancel = cancel
        self._first_error: BaseException | None = None
        self._lock = threading.Lock()
        self._cleanup = ExitStack()
        self._streams: WeakSet[Generator[Any, None, None]] = WeakSet()

    def __enter__(self) -> Self:
        self.scratch = self._cleanup.enter_context(scratch_folder())
        return self

    def __exit__(self, *exception: object) -> None:
        with self._cleanup:
            for stream in list(self._streams):  # An exception has left it, and its threads go on.
                stream.close()

    @abc.abstractmethod
    def map(self, jobs: Iterable[Job[Result]]) -> Iterator[Result]:
        """Start the jobs in order, and yield their results as they come."""

    def run(self, job: Job[Result]) -> Result:
        (result,) = self.map([job])
        return result

    @abc.abstractmethod
    def discard(self, group: str) -> None:
        """Remove what the group's jobs have left."""

    @property
    @abc.abstractmethod
    def nodes(self) -> Sequence[Node]:
        """The hosts, as they were at the start."""

    def warnings(self, group: str) -> list[str]:
        """About the hosts that could not take part."""
        return []

    def each(self, work: Callable[[Item], Result], items: Iterable[Item], at_once: int) -> None:
        """Work that mostly waits for jobs, such as whole gradings, side by side."""
        for _ in self._on_threads(work, items, at_once):
            pass

    def halt(self, error: BaseException | None = None) -> BaseException | None:
        """Stop all work, and return the first cause: the stop makes other threads fail too."""
        if isinstance(error, OSError):
            error = JudgeError(str(error))
        with self._lock:
            self._first_error = self._first_error or error
            self.stop.cancel()
            return self._first_error

    def new_folder(self, purpose: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"{purpose}-", dir=self.scratch))

    def require_hidden(self, role: str, path: PathLike) -> None:
        if self.protection.mode != "none":
            self._view.require_hidden(role, path)

    @property
    def num_cores(self) -> int:
        return sum(node.cores for node in self.nodes)

    def cores_for(self, wanted: int) -> int:
        return min(wanted, max(node.cores for node in self.nodes))

    def memory_for(self, wanted_mb: int, num_cores: int) -> int:
        """What a solver on so many cores can have."""
        cores = self.cores_for(num_cores)
        return min(wanted_mb, max(node.memory_mb for node in self.nodes if node.cores >= cores))

    def max_parallel(self, cores: int, memory_mb: int) -> int:
        """How many jobs of this size fit side by side."""
        counts = (min(n.cores // cores, n.memory_mb // max(memory_mb, 1)) for n in self.nodes)
        return max(sum(counts), 1)

    def description(self) -> dict[str, str | int]:
        """As a stored run records it."""
        return self.nodes[0].description

    def departures(self, official_cores: int) -> tuple[str, ...]:
        """How the hosts fall short of the official conditions."""
        reasons = [reason for node in self.nodes for reason in node.shortcomings]
        if (cores := self.cores_for(official_cores)) < official_cores:
            reasons.insert(0, f"a submission has {cores} core(s), not {official_cores}")
        return tuple(dict.fromkeys(reasons))

    @functools.cached_property
    def _view(self) -> View:
        return View(self.readable)

    def _on_threads(
        self, work: Callable[[Item], Result], items: Iterable[Item], threads: int
    ) -> Iterator[Result]:
        """Any exception stops the executor."""

        def guarded(item: Item) -> Result:
            try:
                return work(item)
            except BaseException as error:
                raise self.halt(error) or error from None

        stream = unordered_map(guarded, items, threads, self._cancel, self.halt)
        self._streams.add(stream)
        try:
            yield from stream
        except Exception as error:
            raise self.halt(error) or error from None
