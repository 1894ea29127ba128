"""`review`: lists the attempts that await a decision, and records one."""

import difflib
import getpass
import os
from dataclasses import dataclass
from typing import get_args

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._runs.entries import ExamPlan, Flag, Label
from tcsexam_fast._runs.notes import Decision, Proposal, Ruling
from tcsexam_fast._runs.store import Run

from .adoption import flags_of
from .results import export_exam


@dataclass(frozen=True, slots=True)
class Case:
    """An attempt that has a flag or a decision."""

    attempt: str
    """MODEL/TASK/ATTEMPT."""
    flags: tuple[Flag, ...]
    decisions: tuple[Decision, ...]
    """The oldest first."""
    proposals: tuple[Proposal, ...]


@dataclass(frozen=True, slots=True)
class Review:
    awaiting: tuple[Case, ...]
    """Undecided, or confirmed before a further kind of flag was raised."""
    decided: tuple[Case, ...]


def review(
    run: PathLike,
    attempt: str | None = None,
    *,
    confirm: bool = False,
    void: bool = False,
    exclude: bool = False,
    why: str | None = None,
    by: str | None = None,
) -> Review:
    """With MODEL/TASK/ATTEMPT, record a decision on it first. `by` defaults to the user."""
    chosen = [
        name
        for name, is_set in zip(get_args(Ruling), (confirm, void, exclude), strict=True)
        if is_set
    ]
    if attempt is None and (chosen or why or by):
        raise InputError("a decision needs its attempt, as MODEL/TASK/ATTEMPT")
    if attempt is not None and not (len(chosen) == 1 and why and why.strip()):
        raise InputError("a decision is one of --confirm, --void and --exclude, with --why")
    with Run(run, "read" if attempt is None else "update") as opened:
        plan = require_exam(opened)
        if attempt is not None and why:
            label = _label_of(opened, plan, attempt)
            flags = flags_of(opened, opened.gradings()).get(str(label), ())
            kinds = tuple(sorted({flag.kind for flag in flags}))
            opened.add_note(label, Decision(chosen[0], why, by or _user(), kinds))
            export_exam(opened, plan)
        return read_review(opened)


def read_review(run: Run) -> Review:
    flags, decisions = flags_of(run, run.gradings()), run.notes(Decision)
    proposals = run.notes(Proposal)
    cases = [
        Case(name, flags.get(name, ()), decisions.get(name, ()), proposals.get(name, ()))
        for name in sorted({*flags, *decisions})
    ]
    awaiting = tuple(filter(_awaits, cases))
    return Review(awaiting, tuple(case for case in cases if not _awaits(case)))


def require_exam(run: Run) -> ExamPlan:
    if (plan := run.exam_plan()) is None:
        raise InputError(f"the run {run.folder} is of `grade`; only an exam has attempts to review")
    return plan


def _awaits(case: Case) -> bool:
    if not case.decisions:
        return True
    last = case.decisions[-1]
    return last.ruling == "confirm" and any(flag.kind not in last.flags for flag in case.flags)


def _label_of(run: Run, plan: ExamPlan, name: str) -> Label:
    labels = [*(stored.label for stored in run.gradings()), *(label for label, _ in plan.lost)]
    by_name = {str(label): label for label in labels}
    if label := by_name.get(name.strip("/")):
        return label
    near = difflib.get_close_matches(name, by_name, 1, cutoff=0)
    raise InputError(
        f"the run has no attempt {name!r}" + "".join(f"; is {n!r} meant?" for n in near)
    )


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return f"user {os.getuid()}"
