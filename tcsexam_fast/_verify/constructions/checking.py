"""Checks witnesses against a construction task, and decides whose fault each failure is."""

import dataclasses
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from tcsexam_fast import _families
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._native import Cancellation, Rejection, Undecided

from . import exact, reading
from .parameters import Parameters
from .referee import Facts, Referee
from .task import ConstructionTask
from .witness import AnyWitness, Witness

FAMILY_TYPES = {family.name: family for family in _families.Family.__subclasses__()}
MAX_COUNT = 2**62

_READ_AT_ONCE = 4096
_MAX_CLAIM_LETTERS = 40
_MAX_KEPT = 256
_kept: dict[object, "WitnessChecker"] = {}


class WitnessChecker:
    """One task at fixed parameters. It can be used from many threads."""

    def __init__(self, task: ConstructionTask, params: Mapping[str, object]) -> None:
        self.task = task
        self._given = dict(params)
        self.family, self.params = _family_at(task, params)
        self._referee = Referee(
            task, self.family.fact_names, self.family.has_decimal_values, self.params, self._recheck
        )
        self._grade = _families.Grader(self.family, self._referee, Verdict).grade
        self.reader = reading.Reader(self.family.layout, self.params)

    @staticmethod
    def of(task: ConstructionTask, params: Mapping[str, object] | None) -> "WitnessChecker":
        """They are kept, since a search asks for the same one millions of times."""
        # A parameter is read as it prints, and equal numbers may print differently.
        try:
            key = (id(task), *params, *map(str, params.values())) if params else id(task)
        except ValueError:
            raise InputError("a parameter has too many digits") from None
        checker = _kept.get(key)
        if checker is None:
            if len(_kept) >= _MAX_KEPT:
                _kept.clear()
            # The checker keeps the task alive, and so its id unique.
            checker = _kept[key] = WitnessChecker(task, params or {})
        return checker

    def check(
        self,
        source: Any,
        cap: int | None,
        budget: float,
        cancel: Cancellation | None,
        plot: PathLike | None,
    ) -> Verdict:
        count = 0 if cap is None else _checked_cap(cap)
        if type(source) is np.ndarray and plot is None and source.dtype in _families.ELEMENTS:
            stack = self.reader.as_stack(source[None])
            if stack is not None:
                return self._grade(stack, count, budget, 1, cancel)[0]
        if plot is None:
            return self.grade([self.reader.one(source)], count, budget, 1, cancel)[0]

        from . import plots

        plots.require_picture(self.task.family, plot)
        found = self.reader.many(source) if reading.is_file(source) else [self.reader.one(source)]
        if len(found) > 1:
            raise InputError(f"a plot shows one object, but the file holds {len(found)}")
        witness = found[0]
        verdict = self.grade([witness], count, budget, 1, cancel)[0]
        plots.write(plot, self.task.family, self.params, witness, verdict)
        return verdict

    def check_many(
        self,
        sources: Any,
        cap: int | None,
        budget: float,
        threads: int,
        cancel: Cancellation | None,
    ) -> list[Verdict]:
        count = 0 if cap is None else _checked_cap(cap)
        if isinstance(sources, np.ndarray) and sources.dtype in _families.ELEMENTS:
            stack = self.reader.as_stack(sources)
            if stack is not None:
                return self._grade(stack, count, budget, threads, cancel)
        if reading.is_file(sources):
            readings = iter(self.reader.many(sources))
        elif isinstance(sources, Iterable) and not isinstance(sources, Mapping):
            readings = map(self.reader.one, sources)
        else:
            raise InputError(f"{self.task.id} takes a stack, a sequence or a file of witnesses")
        verdicts = []
        while chunk := list(islice(readings, _READ_AT_ONCE)):
            verdicts += self.grade(chunk, count, budget, threads, cancel)
        return verdicts

    def grade(
        self,
        readings: list[reading.Reading],
        count: int,
        budget: float,
        threads: int,
        cancel: Cancellation | None,
    ) -> list[Verdict]:
        witnesses = [each for each in readings if not isinstance(each, Exception)]
        verdicts = self._grade(witnesses, count, budget, threads, cancel)
        if all(type(each) is bytes for each in readings):
            return verdicts
        graded = iter(verdicts)
        return [
            self._unreadable(each, count)
            if isinstance(each, Exception)
            else _with_notes(next(graded), each)
            for each in readings
        ]

    def _unreadable(self, error: Rejection | Undecided, count: int) -> Verdict:
        reward = self._referee.zero_reward
        if isinstance(error, Undecided):
            return Verdict("undecided", reason=str(error), reward=reward)
        return Verdict("invalid", reason=str(error), reward=reward, violations=1 if count else None)

    def _recheck(self, further: Facts, count: int, witness: AnyWitness) -> Verdict:
        checker = WitnessChecker.of(self.task, {**self._given, **further})
        return checker._grade([witness], count, 1.0, 1, None)[0]


def _checked_cap(cap: int) -> int:
    if not isinstance(cap, int | np.integer) or isinstance(cap, bool) or cap < 1:
        raise InputError(f"the count of violations needs a whole cap of 1 or more, not {cap!r}")
    return min(int(cap), MAX_COUNT)


def _family_at(
    task: ConstructionTask, given: Mapping[str, object]
) -> tuple[_families.Family, dict[str, Any]]:
    family_type = FAMILY_TYPES.get(task.family)
    if family_type is None:
        known = ", ".join(sorted(FAMILY_TYPES))
        raise InputError(
            f"{task.id} names the unknown family {task.family!r}; there are: {known}; "
            "or name a .py file of its folder"
        )
    params = Parameters(task.id, {**task.params, **given})
    family = family_type(params)
    params.require_all_known()
    fixed = Parameters(task.id, {**given, **task.params})
    family_type(fixed)
    for name, value in fixed.values.items():
        if params.values[name] != value:
            raise InputError(
                f"{task.id} fixes {name} at {value}; `check {task.family}` takes any parameters"
            )
    return family, params.values


def _with_notes(verdict: Verdict, witness: AnyWitness) -> Verdict:
    """What was read, so that a misreading shows, and what the file claims if that is not so."""
    if not isinstance(witness, Witness):
        return verdict
    value = Fraction(verdict.exact or verdict.value or 0)
    claims = [
        f"the file states {key} = {exact.spelt(number, as_decimal=True)[:_MAX_CLAIM_LETTERS]}"
        for key, number in witness.stated.items()
        if verdict.ok and number != value
    ]
    parts = [*witness.notes, *claims]
    parts.insert(len(parts) if verdict.ok else 0, verdict.reason)
    return dataclasses.replace(verdict, reason="; ".join(filter(None, parts)))
