"""What a reader should look at on a board: departures, failures, flags and circumstances."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest

from tcsexam_fast._exam.disagreements import Disagreement
from tcsexam_fast._exam.review import Case
from tcsexam_fast._runs.entries import Flag, Record

from .boards import Board, Entrant
from .reading import Graded, Snapshot

MAX_FINDINGS = 150
MAX_DISAGREEMENTS = 10_000
_MAX_EXAMPLES = 3
_URGENT_STATUSES = ("judge_failed", "undecided")
_FLAG_ORDER = (
    "conjecture_solved",
    "record_broken",
    "hidden_channel",
    "stored_answer",
    "instance_hash",
    "worse_relabelled",
    "trial_error",
    "beats_best_known",
    "far_above_reference",
)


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
        for flag in graded.flags:
            by_kind.setdefault(flag.kind, {}).setdefault(place, []).append((place, flag))
    turns = (turn for places in by_kind.values() for turn in zip_longest(*places.values()))
    return list(filter(None, chain.from_iterable(turns)))


def warnings(board: Board) -> dict[str, list[str]]:
    """Each warning, with the gradings that gave it."""
    places = defaultdict(list)
    for entrant, graded in board.gradings():
        for text in graded.stored.summary.warnings if graded.stored.summary else ():
            places[text].append(place_of(entrant, graded))
        if graded.trial and graded.trial.error:
            places[f"the trial ended with {graded.trial.error}"].append(place_of(entrant, graded))
    for label, cause in (each for run in board.runs if run.plan for each in run.plan.lost):
        places[f"nothing was left to grade: {cause}"].append(str(label).replace("/", " / "))
    return places


def disagreements(board: Board) -> list[tuple[str, Disagreement]]:
    """With the trials' own verifiers."""
    return [
        (place_of(entrant, graded), each)
        for entrant, graded in board.gradings()
        for each in disagreements_of(entrant, graded)
    ]


def disagreements_of(entrant: Entrant, graded: Graded) -> tuple[Disagreement, ...]:
    exam = entrant.run.exam
    return exam.disagreements.get(str(graded.stored.label), ()) if exam else ()


def reviewed(board: Board) -> list[Case]:
    """The attempts that have a decision or a proposal."""
    reviews = [run.review for run in board.runs if run.review]
    cases = (case for each in reviews for case in (*each.decided, *each.awaiting))
    return [case for case in cases if case.decisions or case.proposals]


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
        if run.plan.upstream_commit:
            yield "Upstream's commit", run.plan.upstream_commit
    for graded in run.gradings:
        setup, summary = graded.stored.setup, graded.stored.summary
        machine, protection = defaultdict(lambda: "?", setup.machine), setup.protection
        yield "Software", f"tcsexam-fast {setup.version}, Python {setup.python}"
        yield "Machine", "{processor}, {cores} core(s), {memory_mb} MB".format_map(machine)
        yield "System", str(machine["system"])
        layers = f" ({', '.join(protection.layers)})" if protection.layers else ""
        yield "Sandbox", f"{protection.mode}{layers}; memory limit: {protection.memory}"
        if setup.image:
            yield "Image", f"{setup.image.name} ({setup.image.digest})"
        yield from (("Mounted", mount.rpartition(":")[2]) for mount in setup.mounts)
        if summary:
            yield "Checking budget", f"{summary.budget:g}"
        if summary and setup.track == "solver":
            yield "Fixed reference", graded.reference.id if graded.reference else "none"
