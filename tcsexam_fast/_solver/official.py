"""Chooses the instances, anchors and fixed reference of a solver task.

Upstream's public and hidden sets share many keys. So its anchors and fixed reference are applied
only to files that its manifest lists with the same hash.
"""

from pathlib import Path

from msgspec.structs import replace

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._catalogue.track import ExamContext
from tcsexam_fast._verify.answers.task import SolverTask

from .generating import REFERENCE_FILE
from .instances import find_instances
from .upstream import PUBLISHED_SUITES, Checkout, first_mismatch, reference_file

NO_REFERENCE = "there is no fixed reference, so the score is half of baseline_score"
NOT_UPSTREAMS = "the instances are not known to be upstream's hidden set"
_OTHER_ANCHORS = "B and K are not upstream's"


def with_upstreams_data(task: SolverTask, options: RunOptions) -> tuple[RunOptions, list[str]]:
    """For one task's grading: the checkout's anchors, and the reference that a word names."""
    upstream, reference = options.upstream, options.reference
    is_named = reference in PUBLISHED_SUITES and (upstream or not Path(reference).exists())
    options = replace(options, upstream=None)
    if reference and is_named:
        options = replace(options, reference=reference_file(reference, upstream))
    if upstream is None:
        return options, []
    checkout = Checkout(upstream)
    try:
        if options.instances is None:
            raise InputError("they are generated; pass --instances")
        anchors = hidden_anchors(checkout, task, Path(options.instances))
    except InputError as mismatch:
        if is_named:
            raise InputError(
                f"the reference {reference} is for the hidden set of {task.id}, "
                f"and {NOT_UPSTREAMS}: {mismatch}"
            ) from None
        return options, [f"{NOT_UPSTREAMS}: {mismatch}"]
    reasons = [_OTHER_ANCHORS] if options.anchors else []
    return replace(options, anchors=options.anchors or anchors), reasons


def options_in_exam(task: SolverTask, exam: ExamContext) -> tuple[RunOptions, list[str]]:
    """The exam's options as they hold for this task, and how they depart from upstream's."""
    options = exam.running
    if options.anchors is not None:
        options = replace(options, anchors=Path(options.anchors, task.id, REFERENCE_FILE))
    folder = None if options.instances is None else _instances_of(task, Path(options.instances))
    options, is_own = replace(options, instances=folder), options.reference or options.anchors
    checkout = None if options.upstream is None else Checkout(options.upstream)
    if not (folder and checkout and checkout.anchor_files(task.id)):
        options, _ = with_upstreams_data(task, options)
        reasons = [NOT_UPSTREAMS] if folder else []
        return options, reasons + ([] if options.reference else [NO_REFERENCE])

    suite, reference = "lite" if exam.suite == "lite" else "full", options.reference
    options, reasons = with_upstreams_data(task, options)
    if reasons and reasons != [_OTHER_ANCHORS]:
        if not (is_own or (folder / REFERENCE_FILE).exists()):
            raise InputError(
                f"{folder} is not the hidden set of {task.id}"
                f"{reasons[0].removeprefix(NOT_UPSTREAMS)}; "
                f"a set of your own needs a {REFERENCE_FILE}"
            )
        return options, reasons + ([] if reference else [NO_REFERENCE])
    reasons += ["the fixed reference is not upstream's"] if reference not in (None, suite) else []
    return replace(options, reference=options.reference or checkout.fixed_reference(suite)), reasons


def _instances_of(task: SolverTask, root: Path) -> Path:
    if (folder := root / task.id).is_dir():
        return folder
    import difflib

    near = difflib.get_close_matches(task.id, [path.name for path in root.iterdir()], 1)
    remedy = f"is {near[0]!r} meant?" if near else f"`generate {task.id}` makes a set"
    raise InputError(f"{root} has no folder {task.id}, and there are attempts at it; {remedy}")


def hidden_anchors(checkout: Checkout, task: SolverTask, folder: Path) -> Path:
    """Upstream's anchors for this folder. Raises InputError if it is not the hidden set."""
    hidden = checkout.listed_files(task.id, "judging")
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
    raise InputError(reasons[0] if reasons else "the checkout has no anchors for it")
