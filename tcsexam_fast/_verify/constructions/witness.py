"""A witness as the graders take it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Ratio: TypeAlias = tuple[int, int]
"""A numerator and a positive denominator, not always in lowest terms."""


@dataclass(slots=True)
class Witness:
    """A table, with what a file says beside it."""

    table: Array
    order: int = 0
    """The vertices, wires or qubits, where they are stated."""
    exact_row: Callable[[int], Sequence[Ratio]] | None = None
    """Gives the true entries of a row, where the table holds them rounded."""
    bits: int = 0
    """Bounds the true entries as integers over one denominator."""
    wide: bytes | None = None
    """The true entries over a common factor as 128-bit integers, if they fit."""
    radius: Fraction | None = None
    rounded_radius: float = 0.0
    counts_from_one: bool = False
    """The table has no 0 and reaches its last symbol. Only a file is then renumbered."""
    notes: list[str] = field(default_factory=list)
    """What was read, and how. The verdict repeats them."""
    stated: dict[str, Fraction] = field(default_factory=dict)
    """Values that the file claims, by their keys."""
    source: memoryview | None = None
    """The text that it was read from."""


AnyWitness: TypeAlias = Witness | Array | bytes
"""An array has two dimensions, and bytes are a line of graph6 or sparse6."""
