"""Decides which results may be ranked together.

Runs share a board if they are of one suite (or, from `grade`, of one task) and agree on every
condition that both record. Nothing is pooled across runs: a model that sat two runs has two rows,
because the runs may hold the same submissions, which would then count twice.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from tcsexam_fast._base.printable import some
from tcsexam_fast._exam.index import WEIGHTS, ModelScore
from tcsexam_fast._runs.entries import ExamPlan

from .reading import Graded, Snapshot


@dataclass(frozen=True, slots=True)
class Entrant:
    """A row of a board."""

    name: str
    """Unique on its board."""
    model: str
    run: Snapshot
    gradings: Sequence[Graded]
    model_score: ModelScore | None = None

    def scores_at(self, task: str) -> list[float | None]:
        """Of a model's attempts that count. A lost trial is one of them, and has no grading."""
        attempts = self.run.exam.attempts if self.run.exam else ()
        return [
            a.score for a in attempts if (a.model, a.task, a.is_adopted) == (self.model, task, True)
        ]

    def by_task(self) -> dict[str, list[Graded]]:
        """Those that count."""
        attempts = defaultdict(list)
        for graded in self.gradings:
            if graded.is_adopted:
                attempts[graded.task].append(graded)
        return attempts


@dataclass(slots=True)
class Board:
    title: str
    runs: list[Snapshot] = field(default_factory=list)
    entrants: list[Entrant] = field(default_factory=list)
    conditions: dict[str, str] = field(default_factory=dict)

    @property
    def plan(self) -> ExamPlan | None:
        return self.runs[0].plan

    def tracks(self) -> dict[str, list[str]]:
        """The suite's tasks, for each track that has any."""
        tasks = self.plan.tasks if self.plan else ()
        tracks = {track: [task for each, task in tasks if each == track] for track in WEIGHTS}
        return {track: tasks for track, tasks in tracks.items() if tasks}

    def gradings(self) -> Iterator[tuple[Entrant, Graded]]:
        return ((entrant, graded) for entrant in self.entrants for graded in entrant.gradings)

    def differences(self, run: Snapshot) -> list[str]:
        known = self.conditions
        names = (name for name, digest in run.conditions() if known.get(name, digest) != digest)
        return list(dict.fromkeys(names))


def make_boards(runs: Sequence[Snapshot]) -> tuple[list[Board], list[str]]:
    """The boards, those of exams first, and what a reader must know about how they were formed."""
    alike = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.plan is None):
        title = f"Suite {run.plan.suite}" if run.plan else f"Task {run.gradings[0].task}"
        alike[title].append(run)
    notes: list[str] = []
    boards = [board for title, group in alike.items() for board in _split(title, group, notes)]
    for board in boards:
        board.entrants = _entrants(board)
        notes += (f"{board.title}: {remark}" for remark in _remarks(board))
    return boards, notes


def _split(title: str, runs: Sequence[Snapshot], notes: list[str]) -> list[Board]:
    boards: list[Board] = []
    for run in runs:
        board = next((board for board in boards if not board.differences(run)), None)
        if board is None:
            if boards:
                notes.append(
                    f"{title}: the run {run.name} is ranked apart from {boards[0].runs[0].name}, "
                    f"since they differ in {some(boards[0].differences(run))}"
                )
            board = Board(title)
            boards.append(board)
        board.runs.append(run)
        board.conditions.update(run.conditions())
    if len(boards) > 1:
        for board in boards:
            board.title += f" as in {board.runs[0].name}"
    return boards


def _entrants(board: Board) -> list[Entrant]:
    entrants = [entrant for run in board.runs for entrant in _entrants_of(run)]
    counts = Counter(entrant.model for entrant in entrants)
    return [
        replace(each, name=f"{each.model} ({each.run.name})") if counts[each.model] > 1 else each
        for each in entrants
    ]


def _entrants_of(run: Snapshot) -> list[Entrant]:
    if run.exam is None:
        name = PurePath(run.gradings[0].stored.setup.submission).name
        return [Entrant(name, name, run, run.gradings)]
    by_model = defaultdict(list)
    for graded in run.gradings:
        by_model[graded.stored.label.model].append(graded)
    return [
        Entrant(each.model, each.model, run, by_model[each.model], each) for each in run.exam.models
    ]


def _remarks(board: Board) -> Iterator[str]:
    """Differences that may move a score, but are too slight or too common to split a board."""
    repeated = dict.fromkeys(each.model for each in board.entrants if each.name != each.model)
    if repeated and board.plan:
        yield f"a model that sat several runs has a row for each: {some(list(repeated))}"
    # Only an exam that was interrupted while it was scored anew can disagree with itself.
    for run in board.runs:
        if mixed := board.differences(run):
            yield f"the attempts in {run.name} differ in {some(mixed)}; resume the run"
    gradings = [graded.stored for _, graded in board.gradings()]
    circumstances = {
        "versions": {each.setup.version for each in gradings},
        "processors": {str(each.setup.machine.get("processor")) for each in gradings},
        "checking budgets": {f"{each.summary.budget:g}" for each in gradings if each.summary},
    }
    for name, values in circumstances.items():
        if len(values) > 1:
            yield f"the results come from different {name}: {some(sorted(values))}"
    if tasks := _tasks_with_several_baselines(board):
        yield f"the baseline was run more than once, and reached other values of B: {some(tasks)}"


def _tasks_with_several_baselines(board: Board) -> list[str]:
    known: dict[str, dict[str, float]] = defaultdict(dict)
    tasks = set()
    for _, graded in board.gradings():
        baselines = known[graded.task]
        for record in graded.records:
            value = record.baseline
            if value is not None and baselines.setdefault(record.instance, value) != value:
                tasks.add(graded.task)
    return sorted(tasks)
