"""From verdicts to records, and from records to a finished grading."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host.sandbox import Protection
from tcsexam_fast._runs.entries import Flag, Record, Summary
from tcsexam_fast._runs.store import Run
from tcsexam_fast._verify.answers.task import SolverTask

from . import scores
from .endings import PassResult
from .feedback import grading_feedback
from .fixed_reference import FixedReference
from .flags import solver_flags
from .instances import Member
from .series import Point, Spread, at_longest_limit, curve_of


@dataclass(frozen=True, slots=True)
class Grading:
    """One solver on one instance set. A score is None if it lacks an input or the judge failed.

    With repeats, a score is their mean. With several time limits, it is that of the longest.
    """

    task: str
    baseline_score: float | None
    reward: float | None
    reward_clipped: float | None
    relative_score: float | None
    provisional: bool
    """Some answer is `undecided` and counted 0; a larger budget may raise the scores."""
    build_log: str
    """Its end; of a long one from a single C++ source, the first errors."""
    feedback: str
    """For the solver's author: the compiler's errors, or how it fared on public instances."""
    warnings: tuple[str, ...]
    unofficial: tuple[str, ...]
    """Each way in which the run departs from the task's official conditions."""
    flags: tuple[Flag, ...]
    protection: Protection
    run: Path | None
    """None if nothing was stored."""
    records: tuple[Record, ...]
    """At the longest time limit, one repeat after another."""
    spread: dict[str, Spread] = dataclasses.field(default_factory=dict)
    """For each score that there is, if there are repeats."""
    curve: tuple[Point, ...] = ()
    """The scores at each time limit, the shortest first, if there are several."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """Stored beside a record: the instance with its anchors, and how each run on it ended."""

    member: Member
    passes: Sequence[PassResult]


def make_record(task: SolverTask, verdict: Verdict, evidence: Evidence, seed: int = 1) -> Record:
    anchors, passes = evidence.member.anchors, evidence.passes
    measured: dict[str, Any] = {}
    if passes:
        telling = next((each for each in passes if not each.verdict.ok), passes[-1]).usage
        measured = {
            "limit_s": sum(each.limit_s for each in passes),
            "wall_s": sum(each.usage.wall_s for each in passes),
            "cpu_s": sum(each.usage.cpu_s for each in passes),
            "lost_s": sum(each.usage.lost_s for each in passes),
            "peak_mb": max(each.usage.peak_mb for each in passes),
            "exit_code": telling.exit_code,
            "signal": telling.signal,
            "stderr": telling.stderr_tail,
        }
    return Record(
        instance=evidence.member.key,
        status=verdict.status,
        value=verdict.value,
        reason=verdict.reason,
        exact=verdict.exact,
        baseline=anchors.baseline,
        best_known=anchors.best_known,
        baseline_score=scores.instance_baseline_score(task.scoring, verdict, anchors),
        seed=seed,
        **measured,
    )


def scored(
    summary: Summary,
    task: SolverTask,
    records: Sequence[Record],
    reference: FixedReference | None,
    members: Iterable[Member] = (),
) -> Summary:
    """The summary with everything that follows from the records filled in."""
    unanswered = {member.key for member in members if member.anchors.is_unanswered}
    totals = scores.total_scores(task.scoring, records, reference, unanswered)
    # Both scores lie between 0 and 1, and give 1/2 for matching what they compare with.
    half = None if totals.baseline_score is None else totals.baseline_score / 2
    return dataclasses.replace(
        summary,
        score=totals.relative_score if reference else half,
        score_type="fixed_reference_relative" if reference else "half_baseline_score",
        provisional=any(record.status == "undecided" for record in records),
        flags=solver_flags(task.scoring, records, reference),
        **dataclasses.asdict(totals),
    )


def judge_fault(grading: Grading) -> str | None:
    """Why the grading has no score, if it has none."""
    for record in grading.records:
        if record.status == "judge_failed":
            return f"{record.instance}: {record.reason}"
    if grading.baseline_score is None:
        return "; ".join(["the judge failed on the baseline", *grading.warnings])
    return None


def read_grading(run: Run, is_public: bool = False, trial: Sequence[Record] = ()) -> Grading:
    """Of a finished run of `grade`.

    Instances are hidden from the feedback unless `is_public`, or generated as the public set.
    """
    gradings = run.gradings()
    longest, curve = at_longest_limit(gradings), curve_of(gradings)
    records = tuple(record for each in longest for record in run.records(each.id))
    summaries = [each.summary for each in longest if each.summary]
    first, point, setup = summaries[0], curve[-1], longest[0].setup
    warnings = (text for each in gradings if each.summary for text in each.summary.warnings)
    flags = {(flag.kind, flag.instance): flag for each in summaries for flag in each.flags}
    is_public = is_public or setup.instances is None
    return Grading(
        task=longest[0].label.task,
        baseline_score=point.baseline_score,
        reward=point.reward,
        reward_clipped=point.reward_clipped,
        relative_score=point.relative_score,
        provisional=any(each.provisional for each in curve),
        build_log=first.build_log,
        feedback=grading_feedback(records, first.build_log, is_public, trial),
        warnings=tuple(dict.fromkeys(warnings)),
        unofficial=tuple(dict.fromkeys(text for each in summaries for text in each.unofficial)),
        flags=tuple(flags.values()),
        protection=setup.protection,
        run=run.folder if run.is_stored else None,
        records=records,
        spread=point.spread,
        curve=curve if len(curve) > 1 else (),
    )
