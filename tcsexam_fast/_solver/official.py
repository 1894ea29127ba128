"""Chooses the instances, anchors and fixed reference of a solver task in an exam.

Upstream's public and hidden sets share many keys. So its anchors and fixed reference are applied
only to files that its manifest lists with the same hash.
"""

from pathlib import Path

from msgspec.structs import replace

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._catalogue.track import ExamContext
from tcsexam_fast._verify.answers.task import SolverTask

from .generate import REFERENCE_FILE
from .instances import find_instances
from .upstream import Checkout, first_mismatch

NO_REFERENCE = "there is no fixed reference, so the score is half of baseline_score"
NOT_UPSTREAMS = "the instances are not known to be upstream's hidden set"


def options_in_exam(task: SolverTask, exam: ExamContext) -> tuple[RunOptions, list[str]]:
    """The exam's options as they hold for this task, and how they depart from upstream's."""
    options, upstream = exam.running, exam.checking.upstream
    if options.anchors is not None:
        options = replace(options, anchors=Path(options.anchors, task.id, REFERENCE_FILE))
    reasons = []
    if options.instances is not None:
        folder = _instances_of(task, Path(options.instances))
        options, reasons = replace(options, instances=folder), [NOT_UPSTREAMS]
        if upstream is not None and (checkout := Checkout(upstream)).anchor_files(task.id):
            suite = "lite" if exam.suite == "lite" else "full"
            options, reasons = _with_upstreams(task, options, folder, checkout, suite)
    return options, reasons + ([] if options.reference else [NO_REFERENCE])


def _instances_of(task: SolverTask, root: Path) -> Path:
    if (folder := root / task.id).is_dir():
        return folder
    import difflib

    near = difflib.get_close_matches(task.id, [path.name for path in root.iterdir()], 1)
    remedy = f"is {near[0]!r} meant?" if near else f"`generate {task.id}` makes a set"
    raise InputError(f"{root} has no folder {task.id}, and there are attempts at it; {remedy}")


def _with_upstreams(
    task: SolverTask, options: RunOptions, folder: Path, checkout: Checkout, suite: str
) -> tuple[RunOptions, list[str]]:
    try:
        anchors = hidden_anchors(checkout, task, folder)
    except InputError as mismatch:
        if options.anchors or options.reference or (folder / REFERENCE_FILE).exists():
            return options, [f"{NOT_UPSTREAMS}: {mismatch}"]
        raise InputError(
            f"{folder} is not the hidden set of {task.id}: {mismatch}; "
            f"a set of your own needs a {REFERENCE_FILE}"
        ) from None
    reasons = ["the fixed reference is not upstream's"] if options.reference else []
    reasons += ["B and K are not upstream's"] if options.anchors else []
    reference = options.reference or checkout.fixed_reference(suite)
    return replace(options, anchors=options.anchors or anchors, reference=reference), reasons


def hidden_anchors(checkout: Checkout, task: SolverTask, folder: Path) -> Path:
    """Upstream's anchors for this folder. Raises InputError if it is not the hidden set."""
    hidden = checkout.hidden_files(task.id)
    if hidden is None:
        raise InputError("the checkout has no manifest of it")
    reasons = []
    for anchors in checkout.anchor_files(task.id):
        try:
            members = find_instances(task, folder, anchors).members
        except InputError as error:
            reasons.append(str(error))
            continue
        mismatch = first_mismatch(folder, [file for m in members for file in m.files], hidden)
        if mismatch is None:
            return anchors
        reasons.insert(0, mismatch)  # More telling than a file that another list misses.
    raise InputError(reasons[0])
