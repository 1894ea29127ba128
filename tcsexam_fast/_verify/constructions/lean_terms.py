"""Witnesses as Lean terms, for the families whose upstream task imports nothing.

The numbers travel in one string, which the proof parses: Lean takes minutes over a list literal of
ten thousand entries.
"""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .objects import number_rows
from .witness import AnyWitness

_LINE_WIDTH = 100
_DEFINITIONS = r"""
/-- The witness as a table: a comma ends each row. -/
def witnessText : String := "
{rows}
"

def witnessTable : Array (Array Int) :=
  ((witnessText.replace "\n" " ").splitOn ",").dropLast.toArray.map fun row =>
    ((row.splitOn " ").filterMap String.toInt?).toArray

def witnessEntry (row column : Nat) : Nat := ((witnessTable.getD row #[]).getD column 0).toNat

"""


@dataclass(frozen=True)
class Term:
    """`text` builds the object from `witnessTable`, which holds `rows`."""

    rows: Iterable[Sequence[int]]
    text: str
    numerals: Sequence[object]

    def definitions(self) -> str:
        rows = " ".join(" ".join(map(str, row)) + "," for row in self.rows)
        lines = textwrap.fill(rows, _LINE_WIDTH, break_long_words=False, break_on_hyphens=False)
        return _DEFINITIONS.replace("{rows}", lines)


def over_one_denominator(witness: AnyWitness) -> tuple[list[list[int]], int]:
    rows = number_rows(witness)
    denominator = math.lcm(*(entry.denominator for row in rows for entry in row))
    return [[int(entry * denominator) for entry in row] for row in rows], denominator
