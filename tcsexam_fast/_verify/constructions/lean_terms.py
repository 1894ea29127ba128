"""Witnesses as Lean terms.

The numbers travel in one string, which the proof parses: Lean takes minutes over a list literal of
ten thousand entries. A proof for a task that imports Mathlib uses as little of it as it can.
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

_SET = """def witnessSet := witnessWords.toFinset

"""
# Lean might otherwise decide a claim about a set's members by going through the whole space.
_PAIRS = """theorem witness_pairs {p : WORD → WORD → Prop} [∀ x y, Decidable (p x y)]
    (checked : (witnessWords.all fun x => witnessWords.all fun y => decide (p x y)) = true) :
    ∀ x ∈ witnessSet, ∀ y ∈ witnessSet, p x y := fun x hx y hy =>
  of_decide_eq_true (List.all_eq_true.mp
    (List.all_eq_true.mp checked x (List.mem_toFinset.mp hx)) y (List.mem_toFinset.mp hy))

"""


@dataclass(frozen=True)
class Term:
    """`text` builds the object from `witnessTable`, which holds `rows`, and from `lemmas`.

    `evidence` proves the rest of the claim.
    """

    rows: Iterable[Sequence[int]]
    text: str
    numerals: Sequence[object]
    lemmas: str = ""
    evidence: str = "by native_decide"

    def definitions(self) -> str:
        rows = " ".join(" ".join(map(str, row)) + "," for row in self.rows)
        lines = textwrap.fill(rows, _LINE_WIDTH, break_long_words=False, break_on_hyphens=False)
        return _DEFINITIONS.replace("{rows}", lines) + self.lemmas


def word_list(length: int, letter: str, of_number: str) -> str:
    """Defines `witnessWords`. `of_number` makes a letter of the number that stands for `{}`."""
    entry = of_number.format("row[i.val]!.toNat")
    return (
        f"def witnessWords : List (Fin {length} → {letter}) :=\n"
        f"  witnessTable.toList.map fun row i => {entry}\n\n"
    )


def word_set(length: int, letter: str, of_number: str) -> str:
    """Also defines `witnessSet`, a Finset, and the lemma `witness_pairs`."""
    pairs = _PAIRS.replace("WORD", f"(Fin {length} → {letter})")
    return word_list(length, letter, of_number) + _SET + pairs


def for_all_pairs(claim: str) -> str:
    """The evidence for a set whose distinct `x` and `y` all meet the claim, and for its size."""
    return f"witness_pairs (p := fun x y => x ≠ y → {claim}) (by native_decide), by native_decide"


BITS = "Fin 2", "Fin.ofNat 2 {}"


def over_one_denominator(witness: AnyWitness) -> tuple[list[list[int]], int]:
    rows = number_rows(witness)
    denominator = math.lcm(*(entry.denominator for row in rows for entry in row))
    return [[int(entry * denominator) for entry in row] for row in rows], denominator
