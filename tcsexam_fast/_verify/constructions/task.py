"""The task.toml of a construction task. docs/constructions.md explains each key."""

import functools
import re
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Literal

import msgspec

from tcsexam_fast._base.files import read_string
from tcsexam_fast._catalogue.task import BUNDLED, Section, Task

FAMILIES = BUNDLED / "families"
"""A page for each family. Each is a task too, which `tasks` does not list."""
BASELINE_FILE = "baseline.txt"

Exact = int | str
"""An integer, or a decimal or a fraction in quotes."""

# Within these, a reward is a finite double.
_LARGEST = 1e300
_MIN_GAP = 1e-50
_MAX_DECIMALS = 30
_LONG_EXPONENT = re.compile(r"[eE][-+]?[\d_]{4}")


def _require_number(name: str, number: Exact | None) -> None:
    with suppress(ValueError, ZeroDivisionError):
        if number is None or (
            not _LONG_EXPONENT.search(str(number)) and abs(Fraction(number)) <= _LARGEST
        ):
            return
    raise ValueError(
        f"`{name}` is {number!r:.40}, wanted an integer, a decimal or a fraction up to {_LARGEST}"
    )


class Anchors(Section, frozen=True, kw_only=True):
    baseline: Exact | None = None
    record: Exact | None = None
    bound: Exact | None = None
    source: str = ""

    def __post_init__(self) -> None:
        for name in ("baseline", "record", "bound"):
            _require_number(name, getattr(self, name))
        if self.baseline is not None and (
            self.record is None or abs(Fraction(self.record) - Fraction(self.baseline)) < _MIN_GAP
        ):
            raise ValueError("a baseline needs a record that differs from it")


class Cell(Anchors, frozen=True, kw_only=True):
    """Anchors for the objects with certain measures, such as Latin squares of order 10."""

    where: dict[str, int] = msgspec.field(default_factory=dict)
    at_least: dict[str, int] = msgspec.field(default_factory=dict)
    largest_value: int | None = None


class Scoring(Anchors, frozen=True, kw_only=True):
    direction: Literal["min", "max"]
    curve: Literal["linear", "cubic"]
    arithmetic: Literal["doubles", "exact"] = "doubles"
    decimals: int | None = None
    record_margin: Exact = 0
    at_most: dict[str, int] = msgspec.field(default_factory=dict)
    cells: tuple[Cell, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_number("record_margin", self.record_margin)
        if self.decimals is not None and not 0 <= self.decimals <= _MAX_DECIMALS:
            raise ValueError(f"`decimals` is {self.decimals}, wanted 0 to {_MAX_DECIMALS}")
        for each in (self, *self.cells) if self.arithmetic == "doubles" else ():
            ends = {float(Fraction(end or 0)) for end in (each.baseline, each.record)}
            if each.baseline is not None and len(ends) == 1:
                raise ValueError('a baseline and a record this close need arithmetic = "exact"')


class ConstructionTask(Task, frozen=True, kw_only=True):
    family: str
    params: dict[str, Exact] = msgspec.field(default_factory=dict)
    scoring: Scoring | None = None

    def __post_init__(self) -> None:
        if self.has_own_family and self.scoring and (self.scoring.cells or self.scoring.at_most):
            raise ValueError("a family of your own has no measures, so no `cells` and no `at_most`")

    @property
    def has_own_family(self) -> bool:
        """Whether that is a Python file in the folder."""
        return self.family.endswith(".py")

    def statement(self) -> str:
        from .statement import scoring_section

        path = FAMILIES / f"{self.family}.md"
        if self.folder == FAMILIES:
            return read_string(path, "statement")
        sections = [super().statement().rstrip()]
        if self.family in family_names():
            sections.append("## Witness" + read_string(path, "statement").split("## Witness")[1])
        if self.scoring:
            sections.append(scoring_section(self.scoring))
        return "\n\n".join(section.rstrip() for section in sections) + "\n"


@functools.cache
def family_names() -> frozenset[str]:
    return frozenset(page.stem for page in FAMILIES.glob("*.md"))


def family_task(page: Path) -> ConstructionTask:
    """A family by itself is a task with free parameters and no reward."""
    title = read_string(page, "statement").partition("\n")[0].removeprefix("# ")
    return ConstructionTask(
        id=page.stem, folder=page.parent, title=title, track="construction", family=page.stem
    )
