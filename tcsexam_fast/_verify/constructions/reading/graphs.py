"""Graphs: a matrix, a list of edges, lists of neighbours, DIMACS, or NetworkX's nodes and links."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tcsexam_fast._native import Rejection
from tcsexam_fast._verify.constructions.witness import Array, Witness

from .grid import Grid, framed, split_head, unfit_head
from .parts import Part, number_in
from .sheet import KEY, LABELLED, ROWS, SPELT, SQUARE, WORDS, Piece, quoted
from .symbols import numbered

Params = Mapping[str, Any]

EDGE_KEYS = ("edges", "links")
_MAX_VERTEX = 2**31


def read_graph(part: Part, params: Params) -> Witness:
    order = part.whole("n", "order", "vertices")
    if header := part.take_title("p"):
        return _dimacs(part, header)
    if any(piece.kind == KEY for piece in part.rows):
        return _nodes_and_links(part) if part.key in EDGE_KEYS else _keyed_neighbours(part, order)
    if part.rows and all(is_labelled(piece) for piece in part.rows):
        part.require_only_rows()
        grids = [Grid.of(part.sheet, [piece]).integers().astype(np.int64) for piece in part.rows]
        return _neighbours(part, [(each[:, 0], each[:, 1:]) for each in grids], order)
    if part.key == "adjacency" and not _is_matrix(part):
        return _listed_neighbours(part, order)
    head, grid = split_head(part)
    if (
        part.key in EDGE_KEYS
        or (grid.width == 2 and not _is_matrix(part))
        or grid.width == 3 < len(grid)
    ):
        return _edge_list(part, head, grid, order, params.get("n"))
    return _matrix(part, head, grid, order)


def is_labelled(piece: Piece) -> bool:
    return piece.kind == ROWS and bool(piece.flags & LABELLED)


def _is_matrix(part: Part) -> bool:
    rows = [piece for piece in part.rows if piece.kind == ROWS]
    if not rows or {piece.width for piece in rows} != {sum(piece.rows for piece in rows)}:
        return False
    return bool(part.sheet.entries(rows, part.sheet.values).max() <= 1)


def square_grid(part: Part, head: list[Any], grid: Grid) -> Grid:
    return framed(
        part,
        head,
        grid,
        lambda each: len(each) == each.width + 1,
        lambda each: len(each) == each.width - 1,
    )


def _matrix(part: Part, head: list[Any], grid: Grid, order: int) -> Witness:
    if len(head) == 2 and head == [len(grid), np.count_nonzero(grid.values) / 2]:
        head = []
    grid = square_grid(part, head, grid)
    if len(grid) != grid.width:
        raise _no_graph(grid)
    return Witness(grid.integers(), order, notes=[f"read a matrix of {len(grid)} by {grid.width}"])


def _edge_list(part: Part, head: list[Any], grid: Grid, order: int, wanted: int | None) -> Witness:
    for piece in part.rows[bool(head) :]:
        if piece.flags & SPELT:
            raise part.sheet.rejection(piece.line, "found one number, but an edge has two")
    if grid.width == 3:
        grid, head = framed(part, head, grid, lambda _: False, lambda _: False), []
    if grid.width != 2:
        raise _no_graph(grid)
    edges = grid.integers()
    if head:
        if len(head) > 1 or head[0].denominator != 1 or not 0 < head[0] < _MAX_VERTEX:
            raise unfit_head(part, grid)
        order = int(head[0])
    elif grid.is_bare and len(edges) > 1 and _is_size_line(grid, edges, order or wanted):
        order, edges = int(edges[0, 0]), edges[1:]
        part.notes.append("the first row is the size")
    witness = Witness(edges, order, notes=[f"read {len(edges)} edges"])
    count = order or wanted
    # Without a count, what may be JSON keeps its isolated vertex 0.
    is_json = grid.first and grid.first.flags & SQUARE and count is None
    return witness if is_json else numbered(witness, count)


def _no_graph(grid: Grid) -> Rejection:
    return grid.rejection(
        f"found {len(grid)} rows of {grid.width} entries, but wanted a square matrix, or one edge "
        "to a row without a weight or an index"
    )


def _is_size_line(grid: Grid, edges: Array, order: int | None) -> bool:
    """Whether the first row gives the numbers of vertices and edges, and is no edge itself."""
    (vertices, count), rest = edges[0].tolist(), edges[1:]
    if (
        vertices < max(1, rest[0].max(), rest[-1].max())
        or vertices < (last := int(rest.max()))
        or order not in (None, vertices)
    ):
        return False
    is_no_edge = count == vertices or count > (order or last + 1) or (order and rest.min() == 0)
    if count == len(rest) and is_no_edge:
        return True
    if is_no_edge and (vertices > last or count != vertices):
        raise grid.rejection(
            f"found the size '{vertices} {count}', but {len(rest)} edges follow; if that row is "
            "an edge, give the parameter n"
        )
    if count == len(rest):
        raise grid.rejection(
            f"'{vertices} {count}' may be an edge, or the numbers of vertices and edges; if it is "
            f"the size, write 'p edge' before it or only {vertices}, and else move it further down"
        )
    return False


def _dimacs(part: Part, header: list[str]) -> Witness:
    def is_comment(piece: Piece) -> bool:
        return piece.kind == WORDS and part.sheet.spelling(piece).split()[:1] == ["c"]

    part.rows = [piece for piece in part.rows if not is_comment(piece)]
    part.titles = [piece for piece in part.titles if not is_comment(piece)]
    part.require_only_rows()
    if len(header) != 4 or not all(each.isdecimal() and len(each) < 10 for each in header[2:]):
        raise part.sheet.rejection(
            None, f"found {quoted(' '.join(header))}, but wanted 'p edge n m'"
        )
    order, count = map(int, header[2:])
    grid = Grid.of(part.sheet, part.rows)
    if grid.width != 2 or any(piece.flags & SPELT for piece in part.rows):
        raise grid.rejection("wanted two vertices on each line")
    if len(grid) not in (count, 2 * count, count / 2):
        raise grid.rejection(f"the header has {count} edges, but {len(grid)} follow")
    if order == 0:
        raise grid.rejection("the graph has no vertices")
    return numbered(Witness(grid.integers(), order, notes=[f"read {len(grid)} edges"]), None)


def _listed_neighbours(part: Part, order: int) -> Witness:
    part.require_only_rows()
    grids = [Grid.of(part.sheet, [piece]).integers() for piece in part.rows]
    ends = np.cumsum([len(each) for each in grids])
    lists = [(np.arange(end - len(each), end), each) for end, each in zip(ends, grids, strict=True)]
    return _neighbours(part, lists, order)


def _keyed_neighbours(part: Part, order: int) -> Witness:
    """A dictionary from each vertex to its neighbours."""
    lists: list[tuple[Array, Array]] = []
    for piece in part.rows:
        name = part.sheet.spelling(piece)
        if piece.kind == KEY and name.isdecimal() and len(name) < 10:
            lists.append((np.array([int(name)]), np.zeros((1, 0), np.int64)))
        elif piece.kind == ROWS and piece.rows == 1 and lists and not lists[-1][1].size:
            lists[-1] = lists[-1][0], Grid.of(part.sheet, [piece]).integers()
        else:
            raise part.sheet.rejection(
                piece.line, f"found {quoted(name)}, but wanted a vertex and its neighbours"
            )
    return _neighbours(part, lists, order)


def _neighbours(part: Part, lists: Sequence[tuple[Array, Array]], order: int) -> Witness:
    """Each list is some vertices, and a row of neighbours for each."""
    if not lists:
        raise part.sheet.rejection(None, "the graph has no vertices")
    labels = np.concatenate([vertices for vertices, _ in lists])
    tails = np.concatenate([np.repeat(vertices, rows.shape[1]) for vertices, rows in lists])
    heads = np.concatenate([rows.ravel() for _, rows in lists]).astype(np.int64)
    everyone = np.concatenate([labels, heads])
    first, last = int(everyone.min()), int(everyone.max())
    if first < 0 or last >= _MAX_VERTEX:
        raise part.sheet.rejection(
            None, f"found {first if first < 0 else last}, but wanted a vertex"
        )
    arcs = tails * _MAX_VERTEX + heads
    is_mutual = np.isin(heads * _MAX_VERTEX + tails, arcs)
    if not is_mutual.all() and (is_mutual.any() or part.key == "adjacency"):
        tail, head = divmod(int(arcs[~is_mutual][0]), _MAX_VERTEX)
        raise part.sheet.rejection(
            None, f"vertex {tail} lists {head}, but {head} does not list {tail}"
        )
    edges = np.column_stack([tails, heads])[(tails <= heads) | ~is_mutual]
    notes = [f"read {len(edges)} edges from the neighbours of {len(np.unique(labels))} vertices"]
    return Witness(edges, order or last + (first == 0), counts_from_one=first > 0, notes=notes)


def _nodes_and_links(part: Part) -> Witness:
    def values_of(pieces: list[Piece], *names: str) -> list[str]:
        found: list[str] = []
        for key, value in zip(pieces, [*pieces[1:], None], strict=False):
            if key.kind == KEY and (name := part.sheet.spelling(key)) in names:
                if name != names[len(found) % len(names)] and len(found) % len(names) == 0:
                    names = names[::-1]
                if (
                    name != names[len(found) % len(names)]
                    or not value
                    or value.kind == KEY
                    or (value.kind == ROWS and number_in(part.sheet.spelling(value)) is None)
                ):
                    raise part.sheet.rejection(key.line, f"wanted one {' and one '.join(names)}")
                found.append(part.sheet.spelling(value))
        return found

    ends = values_of(part.rows, "source", "target")
    depth = min(piece.depth for piece in part.rows if piece.kind == KEY)
    if len(ends) != 2 * sum(piece.lowest < depth for piece in part.rows):
        raise part.sheet.rejection(part.rows[0].line, "each link needs a 'source' and a 'target'")
    ids = values_of(part.fields.pop("nodes", []), "id") or list(dict.fromkeys(ends))
    numbers = {name: number for number, name in enumerate(ids)}
    if len(numbers) != len(ids):
        raise part.sheet.rejection(None, "two nodes have the same id")
    if unknown := [each for each in ends if each not in numbers]:
        raise part.sheet.rejection(None, f"a link ends at {quoted(unknown[0])}, which is no node")
    edges = np.array([numbers[each] for each in ends], np.int64).reshape(-1, 2)
    notes = [f"read {len(edges)} edges", "vertices count from 0 in the order of the file"]
    return Witness(edges, len(numbers), notes=notes)
