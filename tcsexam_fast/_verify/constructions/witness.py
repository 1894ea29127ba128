"""A witness as the graders take it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


@dataclass(slots=True)
class Witness:
    """A table, with what a file says beside it."""

    table: Array
    order: int = 0
    """The vertices, wires or qubits, where they are stated."""
    rows: list[list[int]] | None = None
    """The exact entries times `denominator`, where the table holds only the nearest doubles."""
    denominator: int = 1
    bits: int = 0
    """Of the largest number in `rows`."""
    wide: bytes | None = None
    """`rows` over a common factor as 128-bit integers, if they fit."""
    radius: Fraction | None = None
    rounded_radius: float = 0.0
    renumbered: bool = False
    """Whether the file counts from 1, and the table from 0."""


AnyWitness: TypeAlias = Witness | Array | bytes
"""An array has two dimensions, and bytes are a line of graph6 or sparse6."""
