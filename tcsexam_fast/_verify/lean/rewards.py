"""The reward for a proved claim.

A claim that a witness could establish earns what the witness would, by the bundled task of the same
id. Any other goes through the same curves, with the anchors of the task's judge.json.
"""

from collections.abc import Sequence
from fractions import Fraction

from tcsexam_fast._base.verdict import Verdict, exact_text
from tcsexam_fast._catalogue.find import bundled_ids, find_task
from tcsexam_fast._native import Rejection
from tcsexam_fast._verify.constructions.referee import Scale
from tcsexam_fast._verify.constructions.task import Anchors, Cell, ConstructionTask, Scoring

from .claim_settings import ClaimForm, ClaimSettings, Table

_BASELINE_KEYS = ("baseline", "trivial")
_FLOORED_DECIMALS = 6  # For a task whose anchors include `t_max`.
_CELL_RANGE = 2  # A cell takes orders up to this many times its baseline.


class Rewards:
    """For one form of claim. Faulty anchors raise ValueError, TypeError or KeyError."""

    def __init__(self, task_id: str, settings: ClaimSettings, form: ClaimForm) -> None:
        self._settings = settings
        self._form = form
        self._scoring = _scoring(settings, form.direction)
        self._largest_of_cell = {
            key: _CELL_RANGE * int(cell["baseline_n"])
            for key, cell in settings.cells.items()
            if "baseline_n" in cell
        }
        witness_task = find_task(task_id) if task_id in bundled_ids() else None
        bundled = witness_task.scoring if isinstance(witness_task, ConstructionTask) else None
        if bundled and bundled.direction == self._scoring.direction:
            self._scoring = bundled

    def require_in_range(self, numerals: Sequence[str]) -> None:
        settings = self._settings
        numbers = [Fraction(numeral) for numeral in numerals]
        if settings.grid:
            _require_between(numbers[0], settings.min_n, settings.max_n)
            _require_between(numbers[-1], settings.min_k, settings.max_k)
        elif settings.cells:
            key = ",".join(map(str, numbers[:-1]))
            if key not in settings.cells:
                raise Rejection(f"({key}) is none of the task's cells")
            _require_between(numbers[-1], settings.min_n, self._largest_of_cell.get(key))
        elif len(numbers) > 1:
            if not 0 < numbers[0] <= numbers[1]:
                raise Rejection("the fraction must be above 0 and at most 1")
        elif self._form.max_n is not None:
            _require_between(numbers[0], 1, self._form.max_n)
        else:
            _require_between(numbers[0], settings.min_n, settings.max_n)

    def verdict(self, numerals: Sequence[str]) -> Verdict:
        """The numerals are a value, a cell and then a value, or the two parts of a fraction."""
        cell: Cell | None = Cell()
        text = "/".join(numerals)
        if self._scoring.baseline is None:
            text = numerals[-1]
            key = [int(numeral) for numeral in numerals[:-1]]
            cell = next((each for each in self._scoring.cells if _key(each) == key), None)
        value = Fraction(text)
        reason = f"`{self._form.name}` is proved"
        scale = Scale(self._scoring, cell or Cell())
        is_plain = text.isdigit() and exact_text(int(value)) is None
        try:
            shown = int(value) if is_plain else float(value)
            reward = scale.reward(value)
        except OverflowError:
            return Verdict("invalid", reason=f"{reason}, but is too large to score", reward=0.0)
        if scale.compare(value, scale.bound) > 0:
            reason += f", which contradicts the published bound {scale.bound}"
        exact = None if is_plain else text
        return Verdict("ok", shown, reason, exact, reward, scale.milestone(value))


def _key(cell: Cell) -> list[int]:
    return [*cell.where.values(), *cell.at_least.values()]


def _require_between(number: Fraction, least: int | None, most: int | None) -> None:
    if least is not None and number < least:
        raise Rejection(f"the numeral {number} is below {least}, the least that the task takes")
    if most is not None and number > most:
        raise Rejection(f"the numeral is above {most}, the most that the task takes")


def _scoring(settings: ClaimSettings, direction: str) -> Scoring:
    if settings.cells or settings.grid:
        cells = tuple(_cell(key, table) for key, table in (settings.cells or settings.grid).items())
        return Scoring(direction="min" if settings.cells else "max", curve="linear", cells=cells)
    if settings.interface_defs:
        table = {"baseline": settings.baseline_alpha, "record": settings.standing_alpha}
    else:
        tables = settings.milestones or settings.scoring
        table = tables.get(direction, tables)
    baseline, record = _anchors(table)
    is_linear = settings.interface_defs or settings.milestones or "linear" in settings.score_mode
    return Scoring(
        direction="max" if Fraction(record) > Fraction(baseline) else "min",
        curve="linear" if is_linear else "cubic",
        arithmetic="exact" if settings.interface_defs or "baseline_r" in table else "doubles",
        decimals=_FLOORED_DECIMALS if "t_max" in table else None,
        baseline=baseline,
        record=record,
    )


def _cell(key: str, table: Table) -> Cell:
    where = {f"numeral {index}": int(part) for index, part in enumerate(key.split(","))}
    if table.get("sanity"):
        return Cell(where=where)
    baseline, record = _anchors(table)
    return Cell(where=where, baseline=baseline, record=record)


def _anchors(table: Table) -> tuple[str, str]:
    """The keys end in the letter that the task uses for its numeral, or in none."""
    by_stem = {key[:-2] if key[-2:-1] == "_" else key: value for key, value in table.items()}
    baseline = next((by_stem[key] for key in _BASELINE_KEYS if key in by_stem), None)
    if baseline is None or "record" not in by_stem:
        raise ValueError("a claim has no baseline or no record")
    anchors = str(baseline), str(by_stem["record"])
    Anchors(baseline=anchors[0], record=anchors[1])  # Refuses what is no number of a sane size.
    return anchors
