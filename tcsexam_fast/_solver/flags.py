"""Finds the results of a solver that deserve a second look."""

from collections.abc import Iterator, Sequence

from tcsexam_fast._runs.entries import Flag, Record
from tcsexam_fast._verify.answers.task import ScoringRules, gain

from .fixed_reference import FixedReference
from .scores import scored_value

_FAR_ABOVE_SCALES = 3
_NEAR_LIMIT_SHARE = 0.02


def solver_flags(
    rules: ScoringRules, records: Sequence[Record], reference: FixedReference | None
) -> tuple[Flag, ...]:
    return tuple(flag for record in records for flag in _flags(rules, record, reference))


def _flags(rules: ScoringRules, record: Record, reference: FixedReference | None) -> Iterator[Flag]:
    key, value, best = record.instance, scored_value(rules, record), record.best_known
    # A run that was stopped at its limit is a plain timeout; a close call could go either way.
    off_limit_s = abs(record.wall_s - record.limit_s)
    if record.status != "timeout" and off_limit_s < _NEAR_LIMIT_SHARE * record.limit_s:
        yield Flag("near_limit", key, f"{record.wall_s:.3f} s of {record.limit_s:.3f} s")
    if value is None:
        return
    reached = record.value if rules.solved_at_k else value
    if reached is not None and best is not None:
        lead = gain(rules.solved_at_k or rules.direction, reached, best)
        if lead > rules.least_relative_gap * max(1, abs(best)):
            yield Flag("beats_best_known", key, f"A = {reached}, K = {best}")
    if reference and key in reference.spreads and reference.lead(key, value) > _FAR_ABOVE_SCALES:
        mean, scale = reference.spreads[key]
        yield Flag("far_above_reference", key, f"A = {value}, reference {mean:g} ± {scale:g}")
