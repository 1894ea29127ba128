"""The task.toml of a construction task. docs/constructions.md explains each key."""

from fractions import Fraction
from pathlib import Path
from typing import Literal

import msgspec

from .._files import read_string
from .._task import BUNDLED, Section, Task

FAMILIES = BUNDLED / "families"
"""A page for each family. Each is a task too, which `tasks` does not list."""
BASELINE_FILE = "baseline.txt"

Exact = int | str
"""An integer, or a decimal or a fraction in quotes."""


class Anchors(Section, frozen=True, kw_only=True):
    baseline: Exact | None = None
    record: Exact | None = None
    bound: Exact | None = None
    source: str = ""

    def __post_init__(self) -> None:
        for number in (self.baseline, self.record, self.bound):
            try:
                Fraction(number or 0)
            except ZeroDivisionError:
                raise ValueError(f"{number!r} divides by zero") from None
        scaled = self.baseline is not None
        if scaled and (
            self.record is None or Fraction(self.record) == Fraction(self.baseline or 0)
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


class ConstructionTask(Task, frozen=True, kw_only=True):
    family: str
    params: dict[str, Exact] = msgspec.field(default_factory=dict)
    scoring: Scoring | None = None

    def statement(self) -> str:
        from .statement import scoring_section

        path = FAMILIES / f"{self.family}.md"
        if self.folder == FAMILIES:
            return read_string(path, "statement")
        sections = [super().statement().rstrip()]
        if path.exists():
            sections.append("## Witness" + read_string(path, "statement").split("## Witness")[1])
        if self.scoring:
            sections.append(scoring_section(self.scoring))
        return "\n\n".join(section.rstrip() for section in sections) + "\n"


def family_task(page: Path) -> ConstructionTask:
    """A family by itself is a task with free parameters and no reward."""
    title = read_string(page, "statement").partition("\n")[0].removeprefix("# ")
    return ConstructionTask(
        id=page.stem, folder=page.parent, title=title, track="construction", family=page.stem
    )
