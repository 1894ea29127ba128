"""The coordinator's side of the nodes: which ones can grade, and how a function is called there."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._native import Cancellation, Cancelled

from . import connection
from .agent import Call, Facts, code_identity
from .connection import Declared, Lost, Reply, Worker
from .parcels import Address, Parcel, Piece
from .store import Missing

Result = TypeVar("Result")

WAIT_S = 0.1
_CALL_POLL_S = 0.5  # There is a waiting thread for each slot.
_OPENING_S = 120
_CLOSING_S = 20
_MOST_OPENINGS = 2  # The first may meet a warm agent that has died since.


class Node:
    """One session with one agent. Once it is lost, a new one takes its place."""

    facts: Facts

    def __init__(self, declared: Declared, options: dict[str, Any], attempt: int) -> None:
        self.id = declared.id
        self.name = f"node {declared.id[:8]}"
        self.attempt = attempt
        self.is_lost = False
        self.cores, self.memory_mb = declared.cores, declared.memory_mb
        self._token = os.urandom(16).hex()
        self._sending = threading.Lock()
        self._worker = Worker(declared)
        self._opening = self._worker.send(
            "open", self._token, code_identity(), declared.cores, options
        )
        self._opened_by = time.monotonic() + _OPENING_S

    def await_opening(self, timeout_s: float) -> None:
        """Raises TimeoutError while it takes, and then Lost or why the node cannot grade."""
        try:
            self.facts = self._result(self._opening, timeout_s)
        except TimeoutError:
            if time.monotonic() < self._opened_by:
                raise
            raise JudgeError(f"it gave no answer in {_OPENING_S} s") from None
        self.name = f"{self.name} on {self.facts.host}"
        self.cores = min(self.cores, self.facts.cores)
        self.memory_mb = min(self.memory_mb, self.facts.memory_mb)

    def call(
        self,
        stop: Cancellation,
        function: Callable[..., Result],
        parcels: Sequence[Parcel] = (),
        *arguments: object,
    ) -> Result:
        """Run `function(call, *arguments)` there, after sending what it lacks. Raises Lost."""
        message = pickle.dumps((function, [parcel.address for parcel in parcels], arguments))
        while True:
            try:
                result: Result = self._ask(message, stop)
                return result
            except Missing as missing:
                lacking = [parcel for parcel in parcels if parcel.address.digest in missing.args]
            for parcel in lacking:
                self._send(parcel, stop)

    def tell(self, function: Callable[..., object], *arguments: object) -> None:
        """Like `call`, but waits for nothing."""
        if not self.is_lost:
            self._worker.send("call", self._token, pickle.dumps((function, [], arguments)))

    def close(self) -> Reply:
        return self._worker.send("close", self._token)

    def _send(self, parcel: Parcel, stop: Cancellation) -> None:
        address = parcel.address
        with self._sending:
            if self.call(stop, _lacks, (), address.digest):
                messages = parcel.messages()
                message: list[Piece] | None = next(messages)
                is_first = True
                while message:
                    following = next(messages, None)
                    self.call(stop, _receive, (), address, message, is_first, following is None)
                    message, is_first = following, False

    def _ask(self, message: bytes, stop: Cancellation) -> Any:
        reply = self._worker.send("call", self._token, message)
        while not stop.cancelled:
            try:
                return self._result(reply, _CALL_POLL_S)
            except TimeoutError:
                continue
            except JudgeError as error:
                raise JudgeError(f"{self.name}: {error}") from None
        raise Cancelled("cancelled")

    def _result(self, reply: Reply, timeout_s: float) -> Any:
        try:
            result = pickle.loads(reply.get(timeout_s))
        except Lost:
            self.is_lost = True
            self._worker.discard()
            raise
        if isinstance(result, Exception):
            raise result
        return result


class Roster:
    """The nodes that can grade. Only one thread at a time may change it."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        self.ready: list[Node] = []
        self.opening: list[Node] = []
        self.left_out: dict[str, str] = {}
        """Why, by the node's id."""
        self._sessions: list[Node] = []
        self._mode: str | None = None

    def open_all(self, cancel: Cancellation | None) -> None:
        """Raises JudgeError if no node can grade."""
        self.look_for_changes()
        while self.opening:
            if cancel and cancel.cancelled:
                raise Cancelled("cancelled")
            self._collect_openings(WAIT_S)
            if not self.opening:
                self.look_for_changes()
        if not self.ready:
            reasons = "; ".join(list(self.left_out.values())[:3]) or "none declares a CPU"
            raise JudgeError(f"no node of the Ray cluster can grade: {reasons}")
        # A run records one protection, so it is the best that any node has.
        modes = {node.facts.protection.mode for node in self.ready}
        self._mode = "namespaces" if "namespaces" in modes else modes.pop()
        self.ready = [node for node in self.ready if self._has_the_mode(node)]

    def look_for_changes(self) -> None:
        """Nodes may join and die, and an agent may die on a node that lives."""
        self._collect_openings(0)
        live = {declared.id: declared for declared in connection.live_nodes()}
        ready = [node for node in self.ready if node.id in live and not node.is_lost]
        known = {node.id for node in (*ready, *self.opening)} | self.left_out.keys()
        self.opening += [self._open(live[id], 1) for id in live if id not in known]
        self.ready = ready  # Last, so that the roster never looks settled in between.

    def is_settled(self) -> bool:
        """Whether no node is about to come, or to come back."""
        return not (self.opening or any(node.is_lost for node in self.ready))

    def close(self) -> None:
        """A node that does not answer is not waited for long."""
        deadline = time.monotonic() + _CLOSING_S
        with suppress(JudgeError):
            replies = {node: node.close() for node in self._sessions if not node.is_lost}
            for node in replies.keys() - set(self.opening):
                with suppress(TimeoutError, Lost):
                    replies[node].get(max(deadline - time.monotonic(), 0))

    def _open(self, declared: Declared, attempt: int) -> Node:
        self._sessions.append(Node(declared, self._options, attempt))
        return self._sessions[-1]

    def _collect_openings(self, timeout_s: float) -> None:
        still_opening: list[Node] = []
        for node in self.opening:
            try:
                node.await_opening(0 if still_opening else timeout_s)
            except TimeoutError:
                still_opening.append(node)
            except (Lost, InputError, JudgeError) as error:
                if node.is_lost and node.attempt < _MOST_OPENINGS:
                    declared = Declared(node.id, node.cores, node.memory_mb)
                    still_opening.append(self._open(declared, node.attempt + 1))
                else:
                    self.left_out[node.id] = f"{node.name}: {error}"
            else:
                self.ready = [*self.ready, node] if self._has_the_mode(node) else self.ready
        self.opening = still_opening

    def _has_the_mode(self, node: Node) -> bool:
        mode = node.facts.protection.mode
        if self._mode not in (None, mode):
            self.left_out[node.id] = f"{node.name}: its sandbox is {mode}, not {self._mode}"
        return node.id not in self.left_out


def _lacks(call: Call, digest: str) -> bool:
    return call.session.store.lacks(digest)


def _receive(
    call: Call, address: Address, pieces: list[Piece], is_first: bool, is_last: bool
) -> None:
    call.session.store.receive(address, pieces, is_first, is_last)
