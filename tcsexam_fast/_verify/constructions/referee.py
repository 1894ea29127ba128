"""Turns the value of a valid object into a verdict: reward, milestone, and a record's check."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from tcsexam_fast._base.verdict import Milestone, Verdict
from tcsexam_fast._native import Undecided

from . import exact
from .statement import cell_label
from .task import Cell, ConstructionTask, Exact, Scoring
from .witness import AnyWitness, Witness

Value: TypeAlias = int | Fraction
Facts: TypeAlias = Mapping[str, int]
Recheck: TypeAlias = Callable[[Facts, int, AnyWitness], Verdict]
"""Grades a witness again under further parameters, with a cap on the violations counted."""


class Scale:
    """The anchors of one cell, as exact numbers. The task's own anchors win for the reward."""

    def __init__(self, scoring: Scoring, cell: Cell) -> None:
        rewarded = scoring if scoring.baseline is not None else cell
        self.cell = cell
        self._scoring = scoring
        self._sign = 1 if scoring.direction == "max" else -1
        self._baseline = _number(rewarded.baseline)
        self._full_mark = _number(rewarded.record)
        self._record = _number(scoring.record if cell.record is None else cell.record)
        self.bound = _number(scoring.bound if cell.bound is None else cell.bound)
        margin = self._sign * Fraction(scoring.record_margin)
        self._broken_from = None if self._record is None else self._record * (1 + margin)

    def compare(self, value: Value, anchor: Value | None) -> int:
        """Positive if the value is the better one, and negative if it is worse or there is none."""
        if anchor is None:
            return -1
        lead = value.numerator * anchor.denominator - anchor.numerator * value.denominator
        return self._sign * lead

    def is_beyond_record(self, value: Value) -> bool:
        return self.compare(value, self._record) > 0

    def reward(self, value: Value) -> float:
        """The steps and their rounding are upstream's."""
        baseline, full_mark = self._baseline, self._full_mark
        if baseline is None or full_mark is None or self.compare(value, baseline) <= 0:
            return 0.0
        power = 3 if self._scoring.curve == "cubic" else 1
        if self._scoring.arithmetic == "exact":
            top = self.compare(value, baseline) * full_mark.denominator
            bottom = self.compare(full_mark, baseline) * value.denominator
            reward: float = top**power / bottom**power
        else:
            share = (float(value) - float(baseline)) / (float(full_mark) - float(baseline))
            reward = abs(share) ** power
        if self._scoring.decimals is None:
            return reward
        unit = 10.0**self._scoring.decimals
        return math.floor(reward * unit) / unit

    def milestone(self, value: Value) -> Milestone:
        if self.compare(value, self._baseline) <= 0:
            return "baseline"
        if self.compare(value, self._record) < 0:
            return "progress"
        return "record_broken" if self.compare(value, self._broken_from) > 0 else "record_matched"


@dataclass
class Referee:
    task: ConstructionTask
    fact_names: Sequence[str]
    has_decimal_values: bool
    params: Mapping[str, int | Fraction | str]
    recheck: Recheck | None
    """Needed where there are cells."""

    def __post_init__(self) -> None:
        scoring = self.task.scoring
        self.zero_reward = None if scoring is None else 0.0
        self._scales = [Scale(scoring, cell) for cell in scoring.cells] if scoring else []
        self._general = [Scale(scoring, Cell())] if scoring and scoring.baseline is not None else []

    def score(
        self, value: Value, note: str, measures: tuple[int, ...], count: int
    ) -> Verdict | Callable[[AnyWitness], Verdict]:
        """The verdict, or a function that gives it once it has seen the witness."""
        facts = dict(zip(self.fact_names, measures, strict=False))
        if missed := self._missed_cell(value, facts):
            assert self.recheck is not None
            return partial(self.recheck, missed, count)
        verdict, is_beyond_record = self.verdict(value, note, facts, count)
        if is_beyond_record:
            return partial(self._confirm, verdict, value, {**self.params, **facts})
        return verdict

    def verdict(self, value: Value, note: str, facts: Facts, count: int) -> tuple[Verdict, bool]:
        """And whether the value is beyond the record, and so needs a second check."""
        if self.task.scoring is None:
            return self._accepted(value, note, count, None, None), False
        scales = self._scales_for(self.task.scoring, value, facts)
        if not scales:
            note = f"{note}; {self.task.id} gives no reward for that".removeprefix("; ")
            return self._accepted(value, note, count, 0.0, "baseline"), False
        for scale in scales:
            if scale.compare(value, scale.bound) > 0:
                reason = (
                    f"the value {value} is beyond the proven bound {scale.bound}, "
                    "so the checker or the bound is wrong"
                )
                return Verdict("judge_failed", reason=reason), False
        rewards = [scale.reward(value) for scale in scales]
        best = scales[rewards.index(max(rewards))]
        if best.cell.at_least:
            note += f"; scored for {cell_label(best.cell)}"
        verdict = self._accepted(value, note, count, max(rewards), best.milestone(value))
        return verdict, best.is_beyond_record(value)

    def _accepted(
        self,
        value: Value,
        note: str,
        count: int,
        reward: float | None,
        milestone: Milestone | None,
    ) -> Verdict:
        number: float
        if isinstance(value, int):
            number, text = value, None
        else:
            number = value.numerator / value.denominator
            text = exact.spelt(value, as_decimal=self.has_decimal_values)
        violations = 0 if count else None
        return Verdict("ok", number, note, text, reward, milestone=milestone, violations=violations)

    def _scales_for(self, scoring: Scoring, value: Value, facts: Facts) -> list[Scale]:
        if any(facts.get(name, 0) > most for name, most in scoring.at_most.items()):
            return []
        fitting = [scale for scale in self._scales if self._fits(scale.cell, value, facts)]
        return fitting or self._general

    def _fits(self, cell: Cell, value: Value, facts: Facts) -> bool:
        """A parameter that the caller gave names the cell."""
        return (
            cell.where.items() <= facts.items()
            and all(facts.get(name, 0) >= least for name, least in cell.at_least.items())
            and all(self.params.get(name, least) == least for name, least in cell.at_least.items())
            and (cell.largest_value is None or value <= cell.largest_value)
        )

    def _missed_cell(self, value: Value, facts: Facts) -> Facts | None:
        """An object that falls short of every cell of its kind is rejected by the nearest one."""
        scoring = self.task.scoring
        if not (scoring and scoring.cells) or self._scales_for(scoring, value, facts):
            return None
        missed = [
            cell.at_least
            for cell in (scale.cell for scale in self._scales)
            if cell.where.items() <= facts.items()
            and not cell.at_least.keys() & self.params.keys()
            and any(facts.get(name, 0) < least for name, least in cell.at_least.items())
        ]
        return min(missed, key=lambda cell: [*cell.values()], default=None)

    def _confirm(
        self, verdict: Verdict, value: Value, params: Mapping[str, object], witness: AnyWitness
    ) -> Verdict:
        from . import helpers, objects, second_reader

        try:
            agreed = helpers.of(self.task.family).confirms(witness, params, value)
            fault = "does not"
            if agreed and isinstance(witness, Witness) and witness.source is not None:
                agreed = second_reader.holds(bytes(witness.source), objects.number_rows(witness))
                fault = "reads the file otherwise; give the object as plain rows of numbers"
        except (Undecided, MemoryError) as error:
            limit = str(error) or "the memory ran out"
            reason = f"the value {value} is beyond the record, but its second check ended: {limit}"
            return Verdict("undecided", reason=reason, reward=self.zero_reward)
        except Exception as error:
            agreed, fault = False, f"failed: {error!r}"
        if not agreed:
            reason = f"the fast checker accepts the value {value}, but the second one {fault}"
            return Verdict("judge_failed", reason=reason)
        note = f"{verdict.reason}; confirmed by a second checker".removeprefix("; ")
        return dataclasses.replace(verdict, reason=note)


def _number(anchor: Exact | None) -> Value | None:
    return Fraction(anchor) if isinstance(anchor, str) else anchor
