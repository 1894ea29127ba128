"""Lends out slots: cores and memory that Ray has reserved on one node.

Requests are served in order, so that small ones never starve a large one. A slot that comes back
goes to the next request of its shape, and only after a short idleness back to Ray. Which of its
cores a run gets is the node's decision, since only there are the other processes of the host known.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Collection
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._native import Cancellation, Cancelled

from .connection import Lost, Reservation
from .nodes import WAIT_S, Node, Roster

Result = TypeVar("Result")

MOST_LOSSES = 4
"""Work that has seen so many workers die may be what kills them."""

_IDLE_S = 1.0
_LOOK_AROUND_S = 2.0


@dataclass(frozen=True, slots=True)
class Shape:
    cores: int
    memory_mb: int

    def count_in(self, cores: int, memory_mb: int) -> int:
        by_memory = memory_mb // self.memory_mb if self.memory_mb else cores
        return min(cores // self.cores, by_memory)


@dataclass(slots=True, eq=False)
class Slot:
    node: Node
    shape: Shape
    reservation: Reservation
    idle_since: float = field(default_factory=time.monotonic)


@dataclass(frozen=True, slots=True)
class _Request:
    shape: Shape
    avoided: Collection[Node]
    future: Future[Slot]


class Slots:
    """A thread of its own deals with Ray and keeps the roster up to date."""

    def __init__(self, roster: Roster, most: int | None) -> None:
        self._roster = roster
        self._most = most
        self._changed = threading.Condition()
        self._requests: deque[_Request] = deque()
        self._held: set[Slot] = set()
        self._idle: list[Slot] = []
        self._asked: tuple[Shape, dict[str, Node], Reservation] | None = None
        self._failure: BaseException | None = None
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._fail(Cancelled("cancelled"))
        self._thread.join()

    def release_all(self) -> None:
        self._withdraw()
        for slot in self._held:
            slot.reservation.release()

    def ask(self, shape: Shape, avoided: Collection[Node] = ()) -> Future[Slot]:
        """The avoided nodes are used only once no other is left."""
        request = _Request(shape, avoided, Future())
        with self._changed:
            if self._failure:
                raise self._failure
            self._requests.append(request)
            self._hand_out()
        return request.future

    def give_back(self, slot: Slot) -> None:
        with self._changed:
            slot.idle_since = time.monotonic()
            self._idle.append(slot)
            self._hand_out()

    def forgo(self, asked: Future[Slot]) -> None:
        if not asked.cancel() and not asked.exception():
            self.give_back(asked.result())

    def on_any(
        self,
        shape: Shape,
        stop: Cancellation,
        work: Callable[[Node], Result],
        avoided: Collection[Node] = (),
    ) -> Result:
        """Do the work in a slot, and in another if that is lost. Raises Lost when it gives up."""
        losses = 0
        while True:
            slot = self._await(self.ask(shape, avoided), stop)
            try:
                return work(slot.node)
            except Lost:
                if (losses := losses + 1) == MOST_LOSSES:
                    raise
            finally:
                self.give_back(slot)

    def _await(self, asked: Future[Slot], stop: Cancellation) -> Slot:
        while not stop.cancelled:
            with suppress(TimeoutError):
                return asked.result(WAIT_S)
        self.forgo(asked)
        raise Cancelled("cancelled")

    def _hand_out(self) -> None:
        while request := self._first_request():
            fitting = (slot for slot in reversed(self._idle) if self._suits(slot, request))
            if (slot := next(fitting, None)) is None:
                if self._idle or self._nodes_with_room(request):
                    self._changed.notify()
                return
            with suppress(InvalidStateError):
                self._requests.popleft().future.set_result(slot)
                self._idle.remove(slot)

    def _first_request(self) -> _Request | None:
        while self._requests and self._requests[0].future.cancelled():
            self._requests.popleft()
        return self._requests[0] if self._requests else None

    def _suits(self, slot: Slot, request: _Request) -> bool:
        shape, avoided = request.shape, request.avoided
        if slot.shape != shape or slot.node.is_lost:
            return False
        return slot.node not in avoided or slot.node in self.nodes_for(shape, avoided)

    def nodes_for(self, shape: Shape, avoided: Collection[Node]) -> list[Node]:
        """Where a request may be served."""
        nodes = [
            node
            for node in self._roster.ready
            if not node.is_lost and shape.count_in(node.cores, node.memory_mb)
        ]
        wanted = [node for node in nodes if node not in avoided]
        return nodes if not wanted and self._roster.is_settled() else wanted

    def _nodes_with_room(self, request: _Request) -> dict[str, Node]:
        """As far as this command goes. Ray knows what other jobs hold."""
        if self._most and len(self._held) >= self._most:
            return {}
        nodes = self.nodes_for(request.shape, request.avoided)
        free = {node: [node.cores, node.memory_mb] for node in nodes}
        for slot in self._held:
            if room := free.get(slot.node):
                room[0] -= slot.shape.cores
                room[1] -= slot.shape.memory_mb
        return {node.id: node for node, room in free.items() if request.shape.count_in(*room) > 0}

    def _serve(self) -> None:
        look_around_at = time.monotonic() + _LOOK_AROUND_S
        try:
            while not self._failure:
                if not self._roster.is_settled() or time.monotonic() > look_around_at:
                    self._roster.look_for_changes()
                    look_around_at = time.monotonic() + _LOOK_AROUND_S
                self._step()
        except BaseException as error:
            is_known = isinstance(error, JudgeError)
            self._fail(error if is_known else JudgeError(f"Ray failed: {error!r}"))

    def _step(self) -> None:
        with self._changed:
            self._hand_out()
            request = self._first_request()
            oldest = time.monotonic() - _IDLE_S
            spare = [slot for slot in self._idle if request or slot.idle_since < oldest]
            self._idle = [slot for slot in self._idle if slot not in spare]
            self._held.difference_update(spare)
            nodes = self._nodes_with_room(request) if request else {}
            if request and not nodes and self._is_hopeless(request):
                self._refuse(self._requests.popleft(), _none_left(request.shape))
            elif not (spare or nodes or self._asked or self._failure):
                self._changed.wait(WAIT_S)
        for slot in spare:
            slot.reservation.release()
        if request and nodes:
            self._reserve(request.shape, nodes)
        else:
            self._withdraw()

    def _is_hopeless(self, request: _Request) -> bool:
        return not self.nodes_for(request.shape, ()) and self._roster.is_settled()

    def _reserve(self, shape: Shape, nodes: dict[str, Node]) -> None:
        if self._asked is None or self._asked[:2] != (shape, nodes):
            self._withdraw()
            self._asked = (shape, nodes, Reservation(shape.cores, shape.memory_mb, nodes))
        reservation = self._asked[2]
        try:
            slot = Slot(nodes[reservation.node(WAIT_S)], shape, reservation)
        except TimeoutError:
            return
        except (Lost, KeyError):  # Its node died at once.
            self._withdraw()
            return
        self._asked = None
        with self._changed:
            self._held.add(slot)
            self.give_back(slot)

    def _withdraw(self) -> None:
        if self._asked:
            self._asked[2].release()
            self._asked = None

    def _fail(self, error: BaseException) -> None:
        with self._changed:
            self._failure = self._failure or error
            while self._requests:
                self._refuse(self._requests.popleft(), self._failure)
            self._changed.notify()

    @staticmethod
    def _refuse(request: _Request, error: BaseException) -> None:
        with suppress(InvalidStateError):
            request.future.set_exception(error)


def given_up(error: Lost) -> str:
    return f"its worker was lost {MOST_LOSSES} times: {error}"


def _none_left(shape: Shape) -> JudgeError:
    memory = f" and {shape.memory_mb} MB" if shape.memory_mb else ""
    return JudgeError(f"the Ray cluster has no node left with {shape.cores} core(s){memory}")
