"""JSON, and the same shapes as Python data: nested lists, or an object that holds them.

Numbers in JSON stay text until they are read exactly. A value that a file claims is never used.
"""

import functools
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tcsexam_fast._native import Rejection
from tcsexam_fast._verify.constructions.witness import Witness

from .tables import (
    DIGIT_LAYOUTS,
    Context,
    Rows,
    rectilinear_distances,
    require_few_rows,
    stated_radius,
    to_witness,
)

_GRAPH_KEYS = ("edges", "adjacency", "matrix")
_KEYS = {
    "circles": ("centers", "centres", "points"),
    "colouring": ("coloring", "colouring"),
    "digits": ("points", "vectors"),
    "directions": ("points", "vectors"),
    "graph": _GRAPH_KEYS,
    "metric": ("cost", "costs", "distances", *_GRAPH_KEYS, "points"),
    "network": ("network", "nw", "comparators"),
    "paulis": ("generators", "stabilizers"),
    "rectilinear": ("points",),
    "squares": ("squares",),
    "vectors": ("points", "vectors"),
    "words": ("words", "code", "codewords"),
}
_ORDER_KEYS = {"graph": ("n",), "metric": ("n",), "network": ("width", "N", "inputs")}
_BETWEEN_DOCUMENTS = re.compile(r"(?:\s+|(?:#|//).*)++")
_LISTS = (list, tuple, set, frozenset, np.ndarray)


class _Number(str):
    """The spelling of a JSON number, as distinct from a JSON string."""

    __slots__ = ()


# A short number recurs, and each copy would take fifty times its room in the file.
_shared_number = functools.lru_cache(maxsize=1024)(_Number)
_shared_string = functools.lru_cache(maxsize=1024)(str)
_DECODER = json.JSONDecoder(parse_float=_Number, parse_int=_shared_number, parse_constant=_Number)


def _skip(string: str, position: int) -> int:
    """Passes blanks and comment lines."""
    match = _BETWEEN_DOCUMENTS.match(string, position)
    return match.end() if match else position


def json_documents(string: str, context: Context, rank: int) -> list[Any] | None:
    """Each object of a JSON file, or of JSON lines. None if the text is in another format."""
    string = string.rstrip()
    position = _skip(string, 0)
    is_object = string.startswith("{", position)
    if not (is_object or string.startswith("[", position)):
        return None
    require_few_rows(string.count("[") + string.count("{"), context)
    documents = []
    try:
        while position < len(string):
            document, end = _DECODER.raw_decode(string, position)
            documents.append(document)
            require_few_rows(len(documents), context)
            position = _skip(string, end)
    except json.JSONDecodeError as error:
        if not is_object:
            return None
        raise Rejection(f"{context.name}, line {error.lineno}: not JSON: {error.msg}") from None
    except RecursionError:
        raise Rejection(f"{context.name}: the JSON is nested too deeply") from None
    if is_object:
        return documents
    depth = _depth(documents[0], context)
    if len(documents) > 1:
        return documents if depth >= rank and context.layout != "network" else None
    return documents[0] if depth > rank + (context.layout == "network") else documents


def _depth(node: Any, context: Context) -> int:
    """An object is deeper than any list of rows."""
    depth = 0
    while isinstance(node, list) and node:
        node, depth = node[0], depth + 1
    if isinstance(node, Mapping):
        return depth + len(_KEYS)
    return depth + (type(node) is str and len(node) > 1 and context.layout in DIGIT_LAYOUTS)


def read(document: Any, context: Context) -> Witness:
    if not isinstance(document, Mapping):
        return to_witness(_rows(document, context))
    keys = _KEYS[context.layout]
    key = next((key for key in keys if key in document), None)
    if key is None:
        raise Rejection(f"{context.name}: wanted the key {' or '.join(map(repr, keys))}")
    rows = _rows(document[key], context)
    if context.layout == "metric" and key == "points" and rows.entries:
        return to_witness(rectilinear_distances(rows))
    stated = document.get("radius") if context.layout == "circles" else None
    radius = None if stated is None else stated_radius(rows, stated)
    witness = to_witness(rows, order=_order(document, context), radius=radius)
    if context.layout == "metric" and key == "adjacency":
        return _as_edges(witness, context)
    return witness


def _order(document: Mapping[Any, Any], context: Context) -> int:
    for key in _ORDER_KEYS.get(context.layout, ()):
        if key in document:
            try:
                order = Rows(context, []).whole(0, document[key])
            except Rejection:
                order = 0
            if order < 1:
                raise Rejection(f"{context.name}: {key!r} must be a positive whole number")
            return order
    return 0


def _as_edges(witness: Witness, context: Context) -> Witness:
    matrix = witness.table
    if witness.rows is not None or not np.array_equal(matrix, matrix.T != 0):
        raise Rejection(f"{context.name}: 'adjacency' must be a symmetric matrix of 0 and 1")
    return Witness(np.argwhere(matrix), len(matrix))


def _is_list(node: Any) -> bool:
    return isinstance(node, _LISTS) and getattr(node, "ndim", 1) > 0


def _rows(node: Any, context: Context) -> Rows:
    if context.layout == "colouring" and type(node) is str:
        return Rows(context, [[node]])
    if not _is_list(node):
        raise Rejection(f"{context.name}: found {node!r:.40}, but wanted a list")
    items = list(node)
    if context.layout == "colouring" and not any(map(_is_list, items)):
        return Rows(context, [items])
    if context.layout in ("squares", "network") and items and all(map(_holds_rows, items)):
        items = [row for part in items for row in part]
    require_few_rows(len(items), context)
    return Rows(context, [_row(item, context) for item in items])


def _holds_rows(node: Any) -> bool:
    return _is_list(node) and all(
        _is_list(row) or (type(row) is str and len(row) > 2) for row in node
    )


def _row(item: Any, context: Context) -> Sequence[Any]:
    if _is_list(item):
        return [_shared_string(entry) if type(entry) is _Number else entry for entry in item]
    # A lone number is a packed word, and not a row of digits.
    is_packed = type(item) is _Number and context.layout == "words" and item.isdecimal()
    return [int(item[: len(str(2**64))]) if is_packed else item]
