"""Hands jobs to Ray as tasks, each with its cores and memory as resources."""

import dataclasses
import os
import pickle
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Any, Self

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._base.trees import Unfit as UnfitTree
from tcsexam_fast._host.executor import CANNOT_TRAVEL, Executor, Job, Node, Result
from tcsexam_fast._host.hardware import MEGABYTE
from tcsexam_fast._native import Cancellation, Cancelled

from . import connection, node
from .connection import Declared, last_line
from .node import Session, Unfit, Unreadable
from .shipping import Sender

MAX_LOSSES = 4
"""Of the worker that does one job."""

_WAIT_S = 0.1
_NODES_INTERVAL_S = 1
_OPENING_S = 120
_CLOSING_S = 20
_QUEUED_PER_CORE = 2


class RayExecutor(Executor):
    """What it offers is what its nodes had when it was entered. Later ones are used too."""

    def __init__(self, address: str, options: RunOptions, cancel: Cancellation | None) -> None:
        """`options.cgroup` is a path on the nodes. This host runs no solver."""
        super().__init__(options.jobs, cancel)
        self._address = address
        cgroup = None if options.cgroup is None else os.path.abspath(options.cgroup)
        token, code = os.urandom(16).hex(), node.code_identity()
        self._session = Session(token, code, options.no_sandbox, cgroup)
        self._sender = Sender()
        self._running = threading.Semaphore(options.jobs) if options.jobs else None
        self._left_out: dict[str, str] = {}
        """Why, by the node's id."""
        self._unfit_for: defaultdict[str, dict[str, str]] = defaultdict(dict)
        """The same, for one group."""
        self._last_node: dict[str, str] = {}
        self._submitted: set[Any] = set()
        self._live: tuple[float, dict[str, Declared]] = (0, {})

    def __enter__(self) -> Self:
        with ExitStack() as undo:
            super().__enter__()
            undo.push(self._cleanup)
            self._cleanup.enter_context(connection.joined(self._address))
            self._run_job = ray.remote(node.run_job)
            self._cleanup.callback(self._leave)
            self._survey()
            undo.pop_all()
        return self

    @property
    def nodes(self) -> Sequence[Node]:
        return self._nodes

    def description(self) -> dict[str, str | int]:
        def kinds(name: str) -> str:
            return "; ".join(sorted({str(each.description[name]) for each in self._nodes}))

        return {
            "system": kinds("system"),
            "processor": kinds("processor"),
            "cores": self.num_cores,
            "memory_mb": sum(each.memory_mb for each in self._nodes),
            "nodes": len(self._nodes),
        }

    def warnings(self, group: str) -> list[str]:
        reasons = [*self._left_out.values(), *self._unfit_for[group].values()]
        return [f"{len(reasons)} node(s) could not grade, such as {one}" for one in reasons[:1]]

    def map(self, jobs: Iterable[Job[Result]]) -> Iterator[Result]:
        remaining = iter(jobs)
        upcoming = next(remaining, None)
        pending: dict[Any, Job[Result]] = {}
        while upcoming or pending:
            self._require_going_on(upcoming or next(iter(pending.values())))
            queue_length = _QUEUED_PER_CORE * sum(each.cores for each in self._live[1].values())
            while upcoming and len(pending) < queue_length and self._may_start(bool(pending)):
                try:
                    pending[self._submit(upcoming)] = upcoming
                except (OSError, UnfitTree, pickle.PicklingError, TypeError, AttributeError) as why:
                    self._ended(None)
                    yield upcoming.failed(f"{CANNOT_TRAVEL}{why}")
                upcoming = next(remaining, None)
            for reference in ray.wait(list(pending), timeout=_WAIT_S)[0] if pending else ():
                job = pending.pop(reference)
                if not (results := self._results(reference, job)):
                    pending[self._submit(job)] = job
                    continue
                self._ended(reference)
                yield from results

    def discard(self, group: str) -> None:
        self._on_each_node(node.discard, self._session.token, group)

    def _results(self, reference: Any, job: Job[Result]) -> list[Result]:
        """The job's result, or nothing if another node is to try."""
        try:
            node_id, reply = ray.get(reference)
        except RayTaskError as error:
            raise JudgeError(f"a node failed: {last_line(error)}") from None
        except RayError as error:
            return [job.failed(f"its worker was lost {MAX_LOSSES} times: {last_line(error)}")]
        if isinstance(reply, bytes):
            self._last_node[job.group] = node_id
            return [pickle.loads(reply)]
        if isinstance(reply, Unreadable):
            return [job.failed(reply.reason)]
        if not isinstance(reply, Unfit):
            raise reply
        unfit = self._left_out if reply.is_for_all_jobs else self._unfit_for[job.group]
        unfit[node_id] = reply.reason
        return [] if self._fitting(job) - self._excluded(job) else [job.failed(reply.reason)]

    def _submit(self, job: Job[Any]) -> Any:
        placing: dict[str, Any] = {}
        excluded, last = self._excluded(job), self._last_node.get(job.group)
        candidates = self._fitting(job) - excluded
        if job.is_sticky and last in candidates:
            placing["scheduling_strategy"] = NodeAffinitySchedulingStrategy(last, soft=True)
        elif excluded and candidates:
            placing["label_selector"] = {"ray.io/node-id": f"!in({','.join(excluded)})"}
        reference = self._run_job.options(
            num_cpus=self.cores_for(job.cores),
            memory=self.memory_for(job.memory_mb, job.cores) * MEGABYTE or None,
            max_retries=MAX_LOSSES - 1,
            enable_task_events=False,
            **placing,
        ).remote(self._session, *self._sender.pack(job))
        self._submitted.add(reference)
        return reference

    def _may_start(self, has_pending: bool) -> bool:
        return not self._running or self._running.acquire(timeout=0 if has_pending else _WAIT_S)

    def _ended(self, reference: Any) -> None:
        self._submitted.discard(reference)
        if self._running:
            self._running.release()

    def _require_going_on(self, job: Job[Any]) -> None:
        """Ray would wait for ever for a node that can take the job."""
        if self.stop.cancelled or (self._cancel and self._cancel.cancelled):
            raise self.halt(Cancelled("cancelled")) or Cancelled()
        if time.monotonic() > self._live[0] + _NODES_INTERVAL_S:
            self._live = time.monotonic(), connection.live_nodes()
        if not self._fitting(job) - self._left_out.keys():
            raise JudgeError(
                f"the Ray cluster has no node left with {self.cores_for(job.cores)} core(s) and "
                f"{job.memory_mb} MB; the same command resumes the run"
            )

    def _fitting(self, job: Job[Any]) -> set[str]:
        cores, memory_mb = self.cores_for(job.cores), self.memory_for(job.memory_mb, job.cores)
        live = self._live[1].items()
        return {id for id, has in live if has.cores >= cores and has.memory_mb >= memory_mb}

    def _excluded(self, job: Job[Any]) -> set[str]:
        return {*self._left_out, *self._unfit_for[job.group]}

    def _survey(self) -> None:
        """A run records one protection, so it is the best that any node has."""
        asked = self._on_each_node(node.describe, self._session)
        deadline, able = time.monotonic() + _OPENING_S, {}
        for id, reference in asked.items():
            while time.monotonic() < deadline and not ray.wait([reference], timeout=_WAIT_S)[0]:
                if self._cancel and self._cancel.cancelled:
                    raise Cancelled("cancelled")
            try:
                answer = ray.get(reference, timeout=0)
            except RayError as error:
                answer = Unfit(f"node {id[:8]}: {last_line(error)}", True)
            if isinstance(answer, Unfit):
                self._left_out[id] = answer.reason
            else:
                able[id] = answer
        if not able:
            reasons = "; ".join(list(self._left_out.values())[:3]) or "none declares a CPU"
            raise JudgeError(f"no node of the Ray cluster can grade: {reasons}")
        self.protection = max((p for p, _ in able.values()), key=lambda p: p.mode == "namespaces")
        mode = self.protection.mode
        self._session = dataclasses.replace(self._session, mode=mode)
        self._nodes = [each for protection, each in able.values() if protection.mode == mode]
        for id, (protection, _) in able.items():
            if protection.mode != mode:
                self._left_out[id] = f"node {id[:8]}: its sandbox is {protection.mode}, not {mode}"

    def _on_each_node(self, function: Any, *arguments: object) -> dict[str, Any]:
        self._live = time.monotonic(), connection.live_nodes()
        remote = ray.remote(num_cpus=0)(function)
        return {
            id: remote.options(
                scheduling_strategy=NodeAffinitySchedulingStrategy(id, soft=False)
            ).remote(*arguments)
            for id in self._live[1]
        }

    def _leave(self) -> None:
        """Ends what still runs, and removes its files. A silent node is passed over."""
        with suppress(RayError, JudgeError):
            running = list(self._submitted)
            for reference in running:
                ray.cancel(reference)
            ray.wait(running, num_returns=len(running), timeout=_CLOSING_S)
            removals = list(self._on_each_node(node.discard, self._session.token, "").values())
            ray.wait(removals, num_returns=len(removals), timeout=_CLOSING_S)
