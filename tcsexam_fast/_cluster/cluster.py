"""A Machine whose cores are those of a Ray cluster. Its scratch folder stays on this host."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Self, TypeVar

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._native import Cancellation

from . import connection
from .connection import Lost
from .nodes import Node, Roster
from .parcels import Parcel
from .slots import Shape, Slots, given_up

Result = TypeVar("Result")


class Cluster(Machine):
    """What it offers is what its nodes had when it was entered. Later ones are used too."""

    def __init__(
        self,
        address: str,
        *,
        jobs: int | None = None,
        no_sandbox: bool = False,
        cgroup: PathLike | None = None,
        cancel: Cancellation | None = None,
    ) -> None:
        """`cgroup` is a path on the nodes. This host runs no solver, and needs no sandbox."""
        super().__init__(jobs=jobs, no_sandbox=True, cancel=cancel)
        self._address = address
        cgroup = None if cgroup is None else os.path.abspath(cgroup)
        self._roster = Roster({"no_sandbox": no_sandbox, "cgroup": cgroup})

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            super().__enter__()
            cleanup.push(self._cleanup)
            cleanup.enter_context(connection.joined(self._address))
            # Slots go back to Ray only once no solver runs in them.
            slots = cleanup.enter_context(ExitStack())
            cleanup.callback(self._roster.close)
            self._roster.open_all(self._cancel)
            self._nodes = list(self._roster.ready)
            self.protection = self._nodes[0].facts.protection
            self.num_cores = sum(node.cores for node in self._nodes)
            self.memory_mb = sum(node.memory_mb for node in self._nodes)
            self.slots = Slots(self._roster, self.jobs)
            slots.callback(self.slots.release_all)
            cleanup.callback(self.slots.stop)
            self._cleanup = cleanup.pop_all()
        return self

    def cores_for(self, wanted: int) -> int:
        return min(wanted, max(node.cores for node in self._nodes))

    def memory_for(self, wanted_mb: int, num_cores: int) -> int:
        nodes = (node for node in self._nodes if node.cores >= self.cores_for(num_cores))
        return min(wanted_mb, max(node.memory_mb for node in nodes))

    def most_at_once(self, num_cores: int, memory_mb: int) -> int:
        shape = Shape(self.cores_for(num_cores), memory_mb)
        return sum(shape.count_in(node.cores, node.memory_mb) for node in self._nodes)

    def description(self) -> dict[str, str | int]:
        def kinds(name: str) -> str:
            return "; ".join(sorted({str(node.facts.description[name]) for node in self._nodes}))

        return {
            "system": kinds("system"),
            "processor": kinds("processor"),
            "cores": self.num_cores,
            "memory_mb": self.memory_mb,
            "nodes": len(self._nodes),
        }

    def is_cancelled(self) -> bool:
        return self.stop.cancelled or bool(self._cancel and self._cancel.cancelled)

    def warnings(self) -> list[str]:
        reasons = list(self._roster.left_out.values())
        return [f"{len(reasons)} node(s) could not grade, such as {one}" for one in reasons[:1]]

    def shortcomings(self) -> tuple[str, ...]:
        return tuple({one: None for node in self._nodes for one in node.facts.shortcomings})

    def check(
        self,
        stop: Cancellation,
        num_cores: int,
        function: Callable[..., Result],
        parcels: Sequence[Parcel],
        *arguments: object,
    ) -> Result:
        """Call a function that needs cores but times nothing. It gets their number first."""
        cores = self.cores_for(num_cores)

        def work(node: Node) -> Result:
            return node.call(stop, function, parcels, cores, *arguments)

        try:
            return self.slots.on_any(Shape(cores, 0), stop, work)
        except Lost as error:
            raise JudgeError(given_up(error)) from None
