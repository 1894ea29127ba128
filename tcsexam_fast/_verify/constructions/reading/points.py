"""Tables of rationals: vectors, the centres of circles, and distances."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from tcsexam_fast._verify.constructions.witness import Witness

from . import rationals
from .graphs import EDGE_KEYS, is_labelled, read_graph, square_grid
from .grid import Grid, framed, split_head, unfit_head
from .parts import Part, number_in
from .sheet import KEY, ROWS, quoted

Params = Mapping[str, Any]

RADIUS_KEYS = ("radius", "r", "radii")
_HALF = Fraction(1, 2)


def read_points(layout: str, part: Part, params: Params) -> Witness:
    dimension = 2 if layout == "rectilinear" else params.get("dimension")
    count = params.get("n")

    def has_header(grid: Grid) -> bool:
        if count is not None:
            return bool(len(grid) == count + 1)
        if grid.width > 2 and grid.is_whole():
            raise grid.rejection(
                "the first row may be a header or a point; delete it if it is a header, and else "
                "move it further down"
            )
        return grid.width > 2

    def has_index(grid: Grid) -> bool:
        if dimension is None and len(grid) > 2:
            raise grid.rejection(
                "the first column may be an index or a coordinate; give the parameter dimension "
                f"as {grid.width - 1} or {grid.width}"
            )
        return bool(dimension == grid.width - 1)

    head, grid = split_head(part)
    if not head and _is_size_of_pairs(grid):
        if count is None:
            raise grid.rejection(
                "the first row may be a point, or the number of points and their dimension; "
                "delete it if it is the size, and else move it further down"
            )
        grid = grid[len(grid) == count + 1 :]
    grid = framed(part, head, grid, has_header, has_index)
    witness = grid.reals(layout)
    witness.notes = [f"read {len(grid)} vectors in {grid.width} dimensions"]
    return witness


def _is_size_of_pairs(grid: Grid) -> bool:
    return grid.is_bare and len(grid) > 3 and grid.values[0].tolist() == [len(grid) - 1, 2]


def read_circles(part: Part, params: Params) -> Witness:
    """Centres, below an optional line with their number and the radius, or with either.

    A "radius" of 2 or more there is the side of a square around 0 that holds circles of radius 1.
    """
    head, grid = split_head(part)
    if not head and grid.is_bare and grid.width == 2 and grid.values[0, 0] == len(grid) - 1 > 0:
        head, grid = grid[:1].fractions()[0], grid[1:]
    stated = _stated_radii(part)
    side = None
    if len(head) == 2 and head[0] == len(grid) and head != [0, 1]:
        side = head[1] if head[1] >= 2 else None
        stated.append(1 / side if side else head[1])
        head = []
    elif len(head) == 1 and head[0] < 1 and head != [0]:
        stated.append(head.pop())
    elif len(head) == 2 and head != [0, 1]:
        raise unfit_head(part, grid)
    has_index = grid.width > 2 and grid.counts_rows() and (len(grid) > 1 or grid.values[0, 0] == 1)
    grid = framed(part, head, grid, bool, lambda _: has_index)
    if grid.width == 3 and len(grid):
        stated += _distinct(grid[:, 2:], 1 / side if side else 1)
        grid = grid[:, :2]
    if len(set(stated)) > 1:
        one, other = sorted(set(stated))[:2]
        raise grid.rejection(
            f"found the radii {float(one)} and {float(other)}, but all circles must be equal"
        )
    if stated and stated[0] <= 0:
        raise grid.rejection(f"the radius is {quoted(str(stated[0]))}, but must be positive")

    notes = [f"read {len(grid)} centres"]
    is_centred = (
        len(grid) and (grid.values.min(axis=0) < 0).all() and np.abs(grid.values).max() < _HALF
    )
    if side or is_centred:
        moved = [[entry / (side or 1) + _HALF for entry in row] for row in grid.fractions()]
        witness = rationals.witness_of(moved, "circles", part.sheet.text.name)
        notes.append("the file's square has its centre at 0")
    else:
        witness = grid.reals("circles")
    if stated:
        witness.radius, witness.rounded_radius = (
            stated[0],
            rationals.nearest(*stated[0].as_integer_ratio()),
        )
        if params.get("radius", stated[0]) != stated[0]:
            notes.append("the parameter takes the place of the file's radius")
    witness.notes = notes
    return witness


def _stated_radii(part: Part) -> list[Fraction]:
    radii = []
    for name in RADIUS_KEYS:
        value = part.fields.pop(name, [])
        if value and all(piece.kind == ROWS for piece in value):
            radii += _distinct(Grid.of(part.sheet, value, 1), 1)
        elif value and (spelling := part.sheet.spelling(value[0])) not in ("null", "None"):
            if (radius := number_in(spelling)) is None:
                raise part.sheet.rejection(
                    value[0].line, f"the radius is {quoted(spelling)}, but must be positive"
                )
            radii.append(radius)
    return radii


def _distinct(column: Grid, factor: Fraction | int) -> list[Fraction]:
    return [factor * each for each in {row[0] for row in column.fractions()}]


def read_metric(part: Part, params: Params) -> Witness:
    name = part.sheet.text.name
    if part.key == "points":
        grid = framed(part, *split_head(part), lambda _: False, lambda _: False)
        rationals.require_few_cities(len(grid), name)
        rationals.require_few_coordinates(points := grid.fractions(), name)
        distances = [
            [sum(abs(a - b) for a, b in zip(one, other, strict=True)) for other in points]
            for one in points
        ]
        witness = (
            rationals.witness_of(distances, "metric", name) if points else grid.reals("metric")
        )
        witness.notes = [f"read {len(points)} points in {grid.width} dimensions"]
        return witness
    last = part.rows[-1] if part.rows else None
    is_graph = (
        part.key in (*EDGE_KEYS, "adjacency") or not last or last.width == 2 or is_labelled(last)
    )
    if not is_graph and not any(piece.kind == KEY for piece in part.rows):
        grid = square_grid(part, *split_head(part))
        witness = grid.reals("metric")
        witness.order = part.whole("n")
        witness.notes = [f"read a matrix of {len(grid)} by {grid.width}"]
        return witness
    witness = read_graph(part, params)
    matrix = witness.table
    if matrix.shape[1] != 2:
        if not np.array_equal(matrix, matrix.T != 0):
            raise part.sheet.rejection(None, "'adjacency' must be a symmetric matrix of 0 and 1")
        witness.table, witness.order = np.argwhere(matrix), len(matrix)
    return witness
