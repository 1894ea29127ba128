"""What the rows of a file can mean. Each family names one of these layouts."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from tcsexam_fast._verify.constructions.witness import Witness

from . import graphs, points, symbols
from .parts import Part
from .sheet import Grammar

_AT_ANY_DEPTH = 64


class Layout(NamedTuple):
    read: Callable[[Part, Mapping[str, Any]], Witness]
    table_keys: tuple[str, ...]
    """The names under which a file may give the table."""
    grammar: Grammar = Grammar()
    other_keys: tuple[str, ...] = ()
    rank: int = 2
    """Of the array that holds one object."""
    takes_graphs: bool = False
    is_real: bool = False


_SPELT = Grammar(_AT_ANY_DEPTH)
_POINT_KEYS = ("points", "vectors")
_GRAPH_KEYS = (*graphs.EDGE_KEYS, "adjacency", "matrix")
_ORDER_KEYS = ("n", "order", "vertices", "nodes")

LAYOUTS = {
    "circles": Layout(
        points.read_circles,
        ("centers", "centres", "points"),
        other_keys=points.RADIUS_KEYS,
        is_real=True,
    ),
    "colouring": Layout(symbols.read_colouring, ("coloring", "colouring"), _SPELT, rank=1),
    "digits": Layout(symbols.read_digits, _POINT_KEYS, _SPELT),
    "graph": Layout(
        graphs.read_graph,
        _GRAPH_KEYS,
        Grammar(1, has_edge_lines=True),
        _ORDER_KEYS,
        takes_graphs=True,
    ),
    "metric": Layout(
        points.read_metric,
        ("cost", "costs", "distances", *_GRAPH_KEYS, "points"),
        Grammar(has_edge_lines=True),
        _ORDER_KEYS,
        takes_graphs=True,
        is_real=True,
    ),
    "network": Layout(
        symbols.read_network,
        ("network", "nw", "comparators"),
        other_keys=("width", "N", "n", "inputs"),
    ),
    "paulis": Layout(
        symbols.read_paulis, ("generators", "stabilizers"), Grammar(_AT_ANY_DEPTH, has_paulis=True)
    ),
    "squares": Layout(symbols.read_squares, ("squares",), _SPELT, rank=3),
    "words": Layout(symbols.read_words, ("words", "code", "codewords"), _SPELT),
    **{
        name: Layout(partial(points.read_points, name), _POINT_KEYS, is_real=True)
        for name in ("directions", "rectilinear", "vectors")
    },
}
