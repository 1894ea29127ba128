"""What the second checkers of several families share. It uses only Python's own integers."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

Params = Mapping[str, Any]
Value = int | Fraction


def has_girth(graph: list[set[int]], least: int) -> bool:
    """The ends of an edge on a short cycle are joined by a short path without it."""
    for start, neighbours in enumerate(graph):
        for end in (each for each in neighbours if each >= start):
            reached, frontier = {start}, neighbours - {end}
            for _ in range(least - 3):
                reached |= frontier
                frontier = {far for near in frontier for far in graph[near]} - reached
                if end in frontier:
                    return False
            if end == start:
                return False
    return True


def distinct_rows(
    rows: Sequence[Sequence[Any]], width: int | None, base: int
) -> set[tuple[Any, ...]]:
    """The different rows, or none if one has another width or a digit outside the base."""
    digits = {digit for row in rows for digit in row}
    fitting = digits <= set(range(base)) and {len(row) for row in rows} == {width or len(rows[0])}
    return set(map(tuple, rows)) if fitting else set()


def dot(one: Sequence[Any], other: Sequence[Any]) -> Any:
    return sum(a * b for a, b in zip(one, other, strict=True))


def has_shape(points: list[list[Any]], params: Params) -> bool:
    shape = len(points), len(points[0])
    return shape == (params.get("n", shape[0]), params.get("dimension", shape[1]))
