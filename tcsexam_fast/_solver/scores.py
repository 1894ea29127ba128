"""The three scores of a solver. docs/results.md defines them."""

import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._runs.entries import Record
from tcsexam_fast._verify.answers.task import ScoringRules, gain

from .anchors import Anchors
from .fixed_reference import FixedReference

_BEST_BASELINE_SCORE = 2.0


@dataclass(frozen=True, slots=True)
class Scores:
    baseline_score: float | None = None
    reward: float | None = None
    reward_clipped: float | None = None
    relative_score: float | None = None


def instance_baseline_score(
    rules: ScoringRules, verdict: Verdict, anchors: Anchors
) -> float | None:
    if verdict.status == "judge_failed":
        return None
    if not anchors.baseline_known:
        # Even a failure needs B, which says whether the instance counts towards the reward.
        return 0.0 if verdict.status in ("build_failed", "undecided") else None
    if not verdict.ok or verdict.value is None:
        return 0.0
    if rules.kind == "solve":
        return 1.0 if anchors.baseline else _BEST_BASELINE_SCORE
    if anchors.baseline is None:
        return _BEST_BASELINE_SCORE
    lead = gain(rules.direction, verdict.value, anchors.baseline)
    if lead == 0:
        return 1.0
    score = 1 + lead / max(abs(verdict.value), abs(anchors.baseline))
    return min(max(score, 0.0), _BEST_BASELINE_SCORE)


def total_scores(
    rules: ScoringRules,
    records: Sequence[Record],
    reference: FixedReference | None,
    unanswered: Collection[str] = (),
) -> Scores:
    """The `unanswered` instances have no gap to close, but failing on one still counts 0."""
    if any(record.status == "judge_failed" for record in records):
        return Scores()
    against_baseline = [r.baseline_score for r in records if r.baseline_score is not None]
    has_baselines = len(against_baseline) == len(records)
    has_reward = has_baselines and any(record.best_known is not None for record in records)
    shares = [share for record in records if (share := _gap_closed(rules, record)) is not None]
    shares += [0.0 for record in records if record.instance in unanswered and record.status != "ok"]
    return Scores(
        _mean(against_baseline) if has_baselines else None,
        _mean(shares) if has_reward else None,
        _mean([min(max(share, 0.0), 1.0) for share in shares]) if has_reward else None,
        _relative_score(rules, records, reference) if reference else None,
    )


def training_reward(rules: ScoringRules, records: Sequence[Record]) -> float:
    """`reward` with no term below 0, so that a failure never does better than a valid answer."""
    shares = (_gap_closed(rules, record) for record in records)
    return _mean([max(share, 0.0) for share in shares if share is not None])


def scored_value(rules: ScoringRules, record: Record) -> int | float | None:
    """A as upstream's scorer takes it: a flag for tasks of kind `solve`, None for a failure."""
    if record.status != "ok":
        return None
    return 1 if rules.kind == "solve" else record.value


def _gap_closed(rules: ScoringRules, record: Record) -> float | None:
    """None for an instance that does not take part, because K is no better than B."""
    baseline, best = record.baseline, record.best_known
    if baseline is None or best is None:
        return None
    value = scored_value(rules, record)
    if rules.kind == "solve":
        solvable = rules.solved_at_k or best
        return float(value or 0) if solvable and not baseline else None
    gap = gain(rules.direction, best, baseline)
    if gap <= rules.least_relative_gap * max(1, abs(best), abs(baseline)):
        return None
    return 0.0 if value is None else gain(rules.direction, value, baseline) / gap


def _relative_score(
    rules: ScoringRules, records: Sequence[Record], reference: FixedReference
) -> float:
    values = {record.instance: scored_value(rules, record) for record in records}
    return statistics.mean(reference.score(key, values[key]) for key in reference.spreads)


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0.0
