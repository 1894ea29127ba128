"""The coordinator's side of a solver: has it built on each node that it needs, and run there."""

import dataclasses
import functools
import os
import queue
import threading
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tcsexam_fast._base import trees as tree
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._native import Cancelled
from tcsexam_fast._solver.built import Built, Work, built_on
from tcsexam_fast._solver.endings import PassResult
from tcsexam_fast._solver.instances import Member
from tcsexam_fast._solver.plan import Plan
from tcsexam_fast._solver.submission import Submission

from . import parcels, running
from .cluster import Cluster
from .connection import Lost
from .nodes import WAIT_S, Node
from .parcels import Parcel
from .running import BuildReport
from .slots import MOST_LOSSES, Shape, Slot, given_up
from .tasks import send_task


@built_on.register(Cluster)
@contextmanager
def _built_on_cluster(cluster: Cluster, plan: Plan, submission: Submission) -> Iterator[Built]:
    solver = _Solver(cluster, plan, submission)
    cluster.call(solver.build_first)
    yield solver
    solver.forget()


class _Solver:
    def __init__(self, cluster: Cluster, plan: Plan, submission: Submission) -> None:
        self._cluster, self._plan = cluster, plan
        self._key = os.urandom(16).hex()
        self._shape = Shape(cluster.cores_for(plan.task.run.cores), plan.memory_mb)
        self._task, self._task_parcels = send_task(plan.task)
        self._submission, self._source = _packed(submission)
        self._builds: dict[Node, BuildReport] = {}
        self._unfit_nodes: set[Node] = set()
        self._losses: Counter[object] = Counter()
        self.failure: Verdict | None = None
        self.log = ""
        self.warnings = cluster.warnings()

    def build_first(self) -> None:
        """The first build speaks for the submission, unless its node lacks a tool."""
        cluster = self._cluster
        try:
            while True:
                known = len(self._unfit_nodes)
                report = cluster.slots.on_any(
                    self._shape, cluster.stop, self._build_on, self._unfit_nodes
                )
                is_hosts_fault = report.failure and report.failure.status == "judge_failed"
                if not is_hosts_fault or len(self._unfit_nodes) == known:
                    break
        except Lost as error:
            report = BuildReport(Verdict("judge_failed", reason=given_up(error)), "", None)
        self.failure, self.log = report.failure, report.log
        self.warnings += [report.warning] if report.warning else []

    def forget(self) -> None:
        for node in self._builds:
            node.tell(running.forget, self._key)

    def each(self, work: Work, members: Sequence[Member], *, in_turn: bool = False) -> None:
        most = 1 if in_turn else len(members)
        self._deal(work, deque(members), most)
        self.warnings += [
            f"{node.name} ran nothing, since the solver did not build there: {failure.reason}"
            for node in self._unfit_nodes
            if (failure := self._builds[node].failure)
        ]

    def _deal(self, work: Work, pending: deque[Member], most: int) -> None:
        """Gain one slot after another. Each gets a thread, and keeps going until none is left."""
        cluster = self._cluster
        events: queue.SimpleQueue[Future[Slot] | BaseException | None] = queue.SimpleQueue()

        def use(slot: Slot) -> None:
            try:
                self._work_through(slot.node, work, pending)
                events.put(None)
            except BaseException as error:
                events.put(error)
            finally:
                cluster.slots.give_back(slot)

        asked: Future[Slot] | None = None
        num_slots = 0
        with ExitStack() as joins:
            try:
                while num_slots or pending:
                    if cluster.is_cancelled():
                        raise Cancelled("cancelled")
                    if asked and not pending:
                        cluster.slots.forgo(asked)
                        asked = None
                    elif pending and not asked and num_slots < most:
                        asked = cluster.slots.ask(self._shape, self._unfit_nodes)
                        asked.add_done_callback(events.put)
                    with suppress(queue.Empty):
                        event = events.get(timeout=WAIT_S)
                        if isinstance(event, BaseException):
                            raise event
                        if event is None:
                            num_slots -= 1
                        elif event is asked:
                            thread = threading.Thread(target=use, args=(event.result(),))
                            thread.start()
                            joins.callback(thread.join)
                            asked, num_slots = None, num_slots + 1
            except BaseException as error:
                raise cluster.halt(error) from None
            finally:
                if asked:
                    cluster.slots.forgo(asked)

    def _work_through(self, node: Node, work: Work, pending: deque[Member]) -> None:
        slots = self._cluster.slots
        while not self._cluster.stop.cancelled:
            try:
                member = pending.popleft()
            except IndexError:
                return
            try:
                failure = self._build_on(node).failure
                if failure and node not in slots.nodes_for(self._shape, self._unfit_nodes):
                    pending.appendleft(member)
                    return
                if failure:  # It did build elsewhere, so this is no zero.
                    reason = f"{node.name} is all that is left, and there {failure.reason}"
                    work(member, functools.partial(_not_run, reason))
                else:
                    work(member, functools.partial(self._run_on, node))
            except Lost as error:
                self._losses[member.key] += 1
                self.warnings.append(f"a worker was lost on {node.name}; its work was done again")
                if self._losses[member.key] < MOST_LOSSES:
                    pending.appendleft(member)
                else:
                    work(member, functools.partial(_not_run, given_up(error)))
                return
        raise Cancelled("cancelled")

    def _build_on(self, node: Node) -> BuildReport:
        if node not in self._builds:
            report = node.call(
                self._cluster.stop,
                running.build_once,
                [*self._task_parcels, *self._source],
                self._key,
                self._task,
                self._submission,
            )
            if report.failure:
                self._unfit_nodes.add(node)
            self._builds[node] = report
        return self._builds[node]

    def _run_on(
        self, node: Node, member: Member, limit_s: float, keep_in: Path | None
    ) -> tuple[Verdict, list[PassResult]]:
        plan, stop = self._plan, self._cluster.stop
        order = running.Order(
            self._key, self._task, member, limit_s, plan.memory_mb, plan.budget, bool(keep_in)
        )
        try:
            files = [parcels.pack_file(plan.instances.folder / file) for file in member.files]
            report = node.call(stop, running.run, [*self._task_parcels, *files], order)
        except InputError as error:
            return Verdict("judge_failed", reason=str(error)), []
        answers = report.answers
        while keep_in:
            parcels.write(answers.pieces, keep_in)
            if answers.rest is None:
                break
            answers = node.call(stop, running.more_answers, (), answers.rest)
        return report.verdict, [dataclasses.replace(one, node=node.id) for one in report.passes]


def _packed(submission: Submission) -> tuple[Submission, list[Parcel]]:
    if submission.refusal:
        return submission, []
    if submission.kind != "folder":
        return submission, [parcels.pack_file(submission.path)]
    try:
        return submission, [parcels.pack_folder(submission.path, tree.listed(submission.path))]
    except tree.Unfit as unfit:
        return dataclasses.replace(submission, refusal=str(unfit)), []
    except OSError as error:
        raise JudgeError(str(error)) from None


def _not_run(
    reason: str, member: Member, limit_s: float, keep_in: Path | None
) -> tuple[Verdict, list[PassResult]]:
    return Verdict("judge_failed", reason=reason), []
