"""What a reader should look at on a board: departures, failures, flags and circumstances."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest

from tcsexam_fast._runs.entries import Flag, Record

from .boards import Board, Entrant
from .reading import Graded, Snapshot

MAX_FINDINGS = 150
_MAX_EXAMPLES = 3
_URGENT_STATUSES = ("judge_failed", "undecided")
_FLAG_ORDER = ("conjecture_solved", "record_broken", "beats_best_known", "far_above_reference")


@dataclass(frozen=True, slots=True)
class Failure:
    """The records of one grading that ended in the same way."""

    place: str
    status: str
    count: int
    total: int
    examples: list[Record]
    """Each with another reason."""
    log: str


def place_of(entrant: Entrant, graded: Graded) -> str:
    return " / ".join(filter(None, (entrant.name, graded.task, graded.stored.label.attempt)))


def departures(board: Board) -> dict[str, list[str]]:
    """Each reason why a result is unofficial, with the tasks of an exam that it concerns."""
    reasons: dict[str, set[str]] = defaultdict(set)
    for run in board.runs:
        if run.exam:
            for reason, tasks in run.exam.unofficial.items():
                reasons[reason].update(tasks)
        elif summary := run.gradings[0].stored.summary:
            reasons |= {reason: set() for reason in summary.unofficial}
    return {reason: sorted(tasks) for reason, tasks in reasons.items()}


def failures(board: Board) -> list[Failure]:
    """Those that leave a score open come first."""
    found = [each for entrant, graded in board.gradings() for each in _failures(entrant, graded)]
    return sorted(found, key=lambda failure: failure.status not in _URGENT_STATUSES)


def flags(board: Board) -> list[tuple[str, Flag]]:
    """The weightiest kinds come first. Within a kind the gradings take turns, so none is buried."""
    by_kind: dict[str, dict[str, list[tuple[str, Flag]]]] = {kind: {} for kind in _FLAG_ORDER}
    for entrant, graded in board.gradings():
        place = place_of(entrant, graded)
        for flag in graded.stored.summary.flags if graded.stored.summary else ():
            by_kind.setdefault(flag.kind, {}).setdefault(place, []).append((place, flag))
    turns = (turn for places in by_kind.values() for turn in zip_longest(*places.values()))
    return list(filter(None, chain.from_iterable(turns)))


def warnings(board: Board) -> dict[str, list[str]]:
    """Each warning, with the gradings that gave it."""
    places = defaultdict(list)
    for entrant, graded in board.gradings():
        for text in graded.stored.summary.warnings if graded.stored.summary else ():
            places[text].append(place_of(entrant, graded))
    return places


def circumstances(run: Snapshot) -> dict[str, list[str]]:
    """Each fact with its values; a run that was resumed elsewhere has several."""
    facts: dict[str, dict[str, None]] = defaultdict(dict)
    for name, value in _facts(run):
        facts[name][value] = None
    return {name: list(values) for name, values in facts.items()}


def _failures(entrant: Entrant, graded: Graded) -> Iterator[Failure]:
    counts: Counter[str] = Counter()
    examples: dict[str, dict[str, Record]] = defaultdict(dict)
    for record in graded.records:
        if record.status != "ok":
            counts[record.status] += 1
            if len(examples[record.status]) < _MAX_EXAMPLES:
                examples[record.status].setdefault(record.reason, record)
    summary = graded.stored.summary
    for status, count in counts.items():
        records = list(examples[status].values())
        log = summary.build_log if summary and status == "build_failed" else records[0].stderr
        place = place_of(entrant, graded)
        yield Failure(place, status, count, len(graded.records), records, log.strip())


def _facts(run: Snapshot) -> Iterator[tuple[str, str]]:
    stored = [graded.stored for graded in run.gradings]
    finished = sum(each.summary is not None for each in stored)
    num_records = sum(len(graded.records) for graded in run.gradings)
    yield "Graded", f"{finished:,} of {len(stored):,} gradings finished, {num_records:,} verdicts"
    if stored:
        yield "Began", min(each.setup.started for each in stored).replace("T", " ")
    if run.plan:
        yield "Solver protocol", run.plan.solver_protocol
    for graded in run.gradings:
        setup, summary = graded.stored.setup, graded.stored.summary
        machine, protection = defaultdict(lambda: "?", setup.machine), setup.protection
        yield "Software", f"tcsexam-fast {setup.version}, Python {setup.python}"
        yield "Machine", "{processor}, {cores} core(s), {memory_mb} MB".format_map(machine)
        yield "System", str(machine["system"])
        layers = f" ({', '.join(protection.layers)})" if protection.layers else ""
        yield "Sandbox", f"{protection.mode}{layers}; memory limit: {protection.memory}"
        if summary:
            yield "Checking budget", f"{summary.budget:g}"
        if summary and setup.track == "solver":
            yield "Fixed reference", graded.reference.id if graded.reference else "none"
