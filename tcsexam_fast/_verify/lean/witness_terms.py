"""Witnesses as Lean terms, for the families whose upstream task imports nothing.

The numbers travel in one string, which the proof parses: Lean takes minutes over a list literal of
ten thousand entries.
"""

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from tcsexam_fast._verify.constructions.objects import neighbour_sets, number_rows
from tcsexam_fast._verify.constructions.witness import AnyWitness

Params = Mapping[str, Any]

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


def _cage(witness: AnyWitness, params: Params, value: str) -> Term:
    rows = [sorted(neighbours) for neighbours in neighbour_sets(witness)]
    text = f"⟨{value}, fun u v => (witnessTable.getD u #[]).contains v⟩"
    return Term(rows, text, (len(rows[0]), params["girth"], value))


def _girth5(witness: AnyWitness, params: Params, value: str) -> Term:
    graph = neighbour_sets(witness, params["n"])
    edges = [(u, v) for u, neighbours in enumerate(graph) for v in sorted(neighbours) if u < v]
    pairs = "witnessTable.toList.map fun row => (row[0]!.toNat, row[1]!.toNat)"
    return Term(edges, f"ofEdges {params['n']} ({pairs})", (value,))


def _kissing(witness: AnyWitness, params: Params, value: str) -> Term:
    rows, _ = _over_one_denominator(witness)
    return Term(rows, "witnessTable.toList.map fun row i => row[i.val]!", (value,))


def _circles(witness: AnyWitness, params: Params, value: str) -> Term:
    rows, denominator = _over_one_denominator(witness)
    point = f"(mkRat row[0]! {denominator}, mkRat row[1]! {denominator})"
    return Term(rows, f"witnessTable.toList.map fun row => {point}", (value,))


def _spherical_code(witness: AnyWitness, params: Params, value: str) -> Term:
    rows, _ = _over_one_denominator(witness)
    text = "witnessTable.toList.map fun row i => mkRat row[i.val]! 1"
    return Term(rows, text, Fraction(value).as_integer_ratio())


def _mols(witness: AnyWitness, params: Params, value: str) -> Term:
    rows = number_rows(witness)
    order = len(rows[0])
    symbol = f"Fin.ofNat {order} (witnessEntry ({order} * square + r.val) c.val)"
    return Term(rows, f"(List.range {value}).map fun square r c => {symbol}", (order, value))


def _quantum_code(witness: AnyWitness, params: Params, value: str) -> Term:
    """A row has the X bits and then the Z bits, or for each qubit X + 2 Z."""
    qubits, masks = params["n"], []
    for row in number_rows(witness):
        is_split = len(row) == 2 * qubits
        x_bits = row[:qubits] if is_split else [code & 1 for code in row]
        z_bits = row[qubits:] if is_split else [code >> 1 for code in row]
        masks.append([sum(bit << at for at, bit in enumerate(bits)) for bits in (x_bits, z_bits)])
    parts = (f"BitVec.ofNat {qubits} (witnessEntry i.val {column})" for column in (0, 1))
    return Term(masks, f"fun i => ⟨{', '.join(parts)}⟩", (value,))


def _sorting_network(witness: AnyWitness, params: Params, value: str) -> Term:
    text = "witnessTable.toList.map fun row => (row[0]!.toNat, row[1]!.toNat)"
    return Term(number_rows(witness), text, (value,))


def _vdw(witness: AnyWitness, params: Params, value: str) -> Term:
    colours = [colour for row in number_rows(witness) for colour in row]
    return Term([colours], "fun position => Fin.ofNat 2 (witnessEntry 0 position)", (value,))


def _over_one_denominator(witness: AnyWitness) -> tuple[list[list[int]], int]:
    rows = number_rows(witness)
    denominator = math.lcm(*(entry.denominator for row in rows for entry in row))
    return [[int(entry * denominator) for entry in row] for row in rows], denominator


TERM_OF_FAMILY: dict[str, Callable[[AnyWitness, Params, str], Term]] = {
    "cage": _cage,
    "circles-in-square": _circles,
    "girth5": _girth5,
    "kissing": _kissing,
    "mols": _mols,
    "quantum-code": _quantum_code,
    "sorting-network": _sorting_network,
    "spherical-code": _spherical_code,
    "vdw": _vdw,
}
