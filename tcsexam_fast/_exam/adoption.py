"""Which attempts count, and with what score, once reviewers have had their say.

An attempt that is excluded, or whose trial was lost, keeps its place in the plan until a later
attempt at the same task takes it. Until then the task, and so the Index, is incomplete.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tcsexam_fast._runs.entries import ExamPlan, Flag, Label
from tcsexam_fast._runs.notes import Decision, Ruling, Trial
from tcsexam_fast._runs.store import Run, StoredGrading

from .index import VALID, Attempt

TRIAL_FAILED = "trial_failed"


def trials_of(run: Run) -> dict[str, Trial]:
    """By MODEL/TASK/ATTEMPT. A trial that was read again, once it had finished, has two notes."""
    return {name: notes[-1] for name, notes in run.notes(Trial).items()}


def flags_of(run: Run, gradings: Sequence[StoredGrading]) -> dict[str, tuple[Flag, ...]]:
    """Those of the grading, of the trial and of audits."""
    trials, of_audits, found = trials_of(run), run.notes(Flag), {}
    for stored in gradings:
        name = str(stored.label)
        flags = [*(stored.summary.flags if stored.summary else ()), *of_audits.get(name, ())]
        if (trial := trials.get(name)) and trial.violation:
            flags.append(Flag("hidden_channel", stored.label.attempt, trial.violation))
        if trial and trial.is_cut_short:
            flags.append(Flag("trial_error", stored.label.attempt, trial.error))
        if flags:
            found[name] = tuple(flags)
    return found


def adopted(
    run: Run, plan: ExamPlan, gradings: Sequence[StoredGrading]
) -> tuple[tuple[Attempt, ...], dict[str, int]]:
    """Every attempt, and how many each model must have at each task."""
    trials, track_of = trials_of(run), {task: track for track, task in plan.tasks}
    rulings = {name: each[-1].ruling for name, each in run.notes(Decision).items()}
    made = [_graded(stored) for stored in gradings]
    made += (
        Attempt(each.model, track_of[each.task], each.task, each.attempt, TRIAL_FAILED, None)
        for each, _ in plan.lost
    )
    attempts = [
        _ruled(each, rulings.get(name_of(each)), trials.get(name_of(each))) for each in made
    ]
    by_task = defaultdict(list)
    for attempt in sorted(attempts, key=lambda each: _order(each, trials)):
        by_task[attempt.model, attempt.task].append(attempt)

    planned = dict(plan.attempts_per_task)
    with_lost = {label.model for label, _ in plan.lost}
    for model in with_lost | {each.model for each in attempts if not each.is_adopted}:
        places = (_num_places(each) for key, each in by_task.items() if key[0] == model)
        planned[model] = max(plan.min_attempts.get(model, 1), *places)

    def is_replaced(attempt: Attempt) -> bool:
        others = by_task[attempt.model, attempt.task]
        staying = [each for each in others if not _leaves_its_place(each)]
        waiting = [each for each in others if _leaves_its_place(each) and each.is_adopted]
        return (
            attempt in waiting
            and len(staying) + len(waiting) - waiting.index(attempt) > planned[attempt.model]
        )

    return tuple(replace(a, is_adopted=False) if is_replaced(a) else a for a in attempts), planned


def name_of(attempt: Attempt) -> str:
    return str(Label(attempt.task, attempt.model, attempt.attempt))


def _graded(stored: StoredGrading) -> Attempt:
    label, summary = stored.label, stored.summary
    provisional = summary is not None and summary.provisional
    score = summary.score if summary else None
    return Attempt(
        label.model,
        stored.setup.track,
        label.task,
        label.attempt,
        status_of(stored),
        score,
        provisional,
    )


def status_of(stored: StoredGrading) -> str:
    if stored.summary is None:
        return "not_finished"
    return "judge_failed" if stored.summary.score is None else VALID


def _ruled(attempt: Attempt, ruling: Ruling | None, trial: Trial | None) -> Attempt:
    """As upstream, the use of the hidden channel scores 0, unless a reviewer says otherwise."""
    if ruling == "void" or (ruling is None and trial and trial.violation):
        return replace(attempt, status=VALID, score=0.0, provisional=False, ruling="void")
    if ruling is None and trial and trial.is_cut_short and attempt.status == VALID:
        return replace(attempt, provisional=True)
    return replace(attempt, ruling=ruling, is_adopted=ruling != "exclude")


def _leaves_its_place(attempt: Attempt) -> bool:
    return not attempt.is_adopted or attempt.status == TRIAL_FAILED


def _num_places(attempts: Sequence[Attempt]) -> int:
    num_places = num_open = 0
    for attempt in attempts:
        num_places += num_open == 0
        num_open = max(num_open - 1, 0) + _leaves_its_place(attempt)
    return num_places


def _order(attempt: Attempt, trials: Mapping[str, Trial]) -> tuple[str, str]:
    """By when the trial began, or else by name, in which 10 comes after 9."""
    trial = trials.get(name_of(attempt))
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), attempt.attempt)
    return (trial.started or "~") if trial else "", padded
