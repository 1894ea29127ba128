"""A node's side of a solver: builds it once, runs it, and hands the answers over."""

import dataclasses
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import find_solver_task
from tcsexam_fast._host.sandbox import remove_tree
from tcsexam_fast._solver.build import Build, Program, build
from tcsexam_fast._solver.endings import PassResult
from tcsexam_fast._solver.instances import Member
from tcsexam_fast._solver.runner import Runner
from tcsexam_fast._solver.submission import Submission

from . import parcels
from .agent import Call
from .parcels import Entry, Piece
from .tasks import SentTask


@dataclass(frozen=True, slots=True)
class BuildReport:
    failure: Verdict | None
    log: str
    warning: str | None


@dataclass(frozen=True, slots=True)
class Order:
    solver: str
    task: SentTask
    member: Member
    limit_s: float
    memory_mb: int
    budget: float
    keeps_answers: bool


@dataclass(frozen=True, slots=True)
class Answers:
    pieces: list[Piece]
    rest: str | None
    """What to give `more_answers`, unless these pieces are the last."""


@dataclass(frozen=True, slots=True)
class RunReport:
    verdict: Verdict
    passes: list[PassResult]
    answers: Answers


@dataclass(slots=True)
class _Solver:
    lock: threading.Lock = field(default_factory=threading.Lock)
    app: Path | None = None
    made: Build | None = None


def build_once(call: Call, key: str, sent: SentTask, submission: Submission) -> BuildReport:
    machine = call.session.machine
    address, source = sent.on_node(call)
    task = find_solver_task(address)
    here = dataclasses.replace(submission, path=source[0]) if source else submission
    solver: _Solver = call.session.kept.setdefault(key, _Solver())
    with solver.lock:
        if solver.made is None:
            app = solver.app = machine.new_folder("app")
            solver.made = build(task, here, app, machine)
    made = solver.made
    failure = made.outcome if isinstance(made.outcome, Verdict) else None
    return BuildReport(failure, made.log, made.warning)


def forget(call: Call, key: str) -> None:
    remove_tree(call.session.kept.pop(key).app)


def run(call: Call, order: Order) -> RunReport:
    machine = call.session.machine
    address, files = order.task.on_node(call)
    program: Program = call.session.kept[order.solver].made.outcome
    task = find_solver_task(address)
    runner = Runner(task, machine.scratch, program, machine, order.memory_mb, order.budget)
    member = dataclasses.replace(order.member, files=tuple(map(str, files)))
    keep_in = machine.new_folder("answers") if order.keeps_answers else None
    verdict, passes = runner.run(member, order.limit_s, keep_in)
    passes = [dataclasses.replace(one, verdict=call.as_at_home(one.verdict)) for one in passes]
    answers = Answers([], None)
    if keep_in:
        call.session.kept[keep_in.name] = _answers_in(keep_in)
        answers = more_answers(call, keep_in.name)
    return RunReport(call.as_at_home(verdict), passes, answers)


def more_answers(call: Call, key: str) -> Answers:
    answers: Answers = next(call.session.kept[key])
    if answers.rest is None:
        del call.session.kept[key]
    return answers


def _answers_in(folder: Path) -> Iterator[Answers]:
    listing = parcels.trusted_listing(folder, lambda _: False)
    entries = [Entry(name, status.st_mode, 0) for name, status in listing]
    messages = parcels.messages(folder, entries if len(entries) > 1 else [])
    message = next(messages, [])
    for following in messages:
        yield Answers(message, folder.name)
        message = following
    remove_tree(folder)
    yield Answers(message, None)
