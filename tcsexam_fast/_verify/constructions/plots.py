"""SVG pictures of witnesses, with the culprit in red. A picture proves nothing: it uses floats."""

import colorsys
import math
import os
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import Any
from xml.etree import ElementTree

import numpy as np

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.verdict import Verdict

from .objects import is_edge_list, neighbour_sets, number_rows
from .witness import AnyWitness, Witness

_SIDE = 720
_MARGIN = 24
_LINE_HEIGHT = 18
_CAPTION_LETTERS = 84
_MAX_SHAPES = 200_000
_MAX_SPRUNG_VERTICES = 300
_INK, _FAINT, _FILL, _ALARM = "#22303c", "#8fa3b5", "#cfe3f5", "#d81e2c"


@dataclass
class Picture:
    """One witness, and the shapes drawn of it so far, in a box `_SIDE` wide."""

    witness: AnyWitness
    params: Mapping[str, Any]
    verdict: Verdict
    height: float = _SIDE
    shapes: list[ElementTree.Element] = field(default_factory=list)

    @property
    def culprit(self) -> tuple[int, ...]:
        return self.verdict.culprit or ()

    def add(self, tag: str, text: str | None = None, **attributes: float | str) -> None:
        if len(self.shapes) >= _MAX_SHAPES:
            raise ValueError(f"it has more than {_MAX_SHAPES} parts")
        self.shapes.append(_element(tag, text, **attributes))

    def line(self, start: Sequence[float], end: Sequence[float], colour: str, width: float) -> None:
        (x1, y1), (x2, y2) = start, end
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, stroke_width=width)

    def label(self, x: float, y: float, text: object, size: float, colour: str = _INK) -> None:
        lowered = y + 0.35 * size
        self.add(
            "text", str(text), x=x, y=lowered, font_size=size, fill=colour, text_anchor="middle"
        )

    def cell(self, x: float, y: float, side: float, fill: str, stroke: str = "white") -> None:
        width = side / (6 if stroke == _ALARM else 16)
        self.add(
            "rect", x=x, y=y, width=side, height=side, fill=fill, stroke=stroke, stroke_width=width
        )


def require_picture(family: str, path: PathLike) -> None:
    if family not in _DRAWERS:
        raise InputError(f"there is no plot for {family}, but for: {', '.join(sorted(_DRAWERS))}")
    if not os.fspath(path).lower().endswith(".svg"):
        raise InputError(f"a plot is written as SVG, so {os.fspath(path)!r} must end in .svg")


def write(
    path: PathLike,
    family: str,
    params: Mapping[str, Any],
    witness: AnyWitness | Exception,
    verdict: Verdict,
) -> None:
    """A witness that is too malformed or too large to draw leaves only the caption."""
    value = "" if verdict.value is None else f"value {verdict.value}"
    caption = f"{verdict.status}: {'; '.join(filter(None, (value, verdict.reason)))}"
    shapes: list[ElementTree.Element] = []
    height = 0.0
    if not isinstance(witness, Exception) and (verdict.ok or verdict.culprit):
        picture = Picture(witness, params, verdict)
        try:
            _DRAWERS[family](picture)
            shapes, height = picture.shapes, picture.height
        except (ValueError, OverflowError) as error:
            caption += f" (not drawn: {error})"
    try:
        _document(shapes, height, caption).write(path, encoding="utf-8", xml_declaration=True)
    except OSError as error:
        raise InputError(f"cannot write the plot {os.fspath(path)!r}: {error.strerror}") from None


def _element(tag: str, text: str | None = None, **attributes: float | str) -> ElementTree.Element:
    element = ElementTree.Element(tag)
    element.text = text
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:.5g}")
    return element


def _document(
    shapes: list[ElementTree.Element], height: float, caption: str
) -> ElementTree.ElementTree:
    lines = textwrap.wrap("".join(filter(str.isprintable, caption)), _CAPTION_LETTERS)
    top = _MARGIN + _LINE_HEIGHT * len(lines)
    size = {"width": _SIDE + 2 * _MARGIN, "height": math.ceil(top + height + _MARGIN)}
    root = _element(
        "svg", None, xmlns="http://www.w3.org/2000/svg", font_family="sans-serif", **size
    )
    root.set("viewBox", f"0 0 {size['width']} {size['height']}")
    root.append(_element("rect", None, fill="white", **size))
    for number, line in enumerate(lines):
        y = _MARGIN + _LINE_HEIGHT * number
        root.append(_element("text", line, x=_MARGIN, y=y, font_size=14, fill=_INK))
    group = _element("g", transform=f"translate({_MARGIN} {top})")
    group.extend(shapes)
    root.append(group)
    return ElementTree.ElementTree(root)


def _hue(index: int, count: int) -> str:
    """Pale colours, none of them red."""
    channels = colorsys.hls_to_rgb(0.1 + 0.7 * index / max(count - 1, 1), 0.8, 0.65)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def _circles(picture: Picture) -> None:
    centres = [(float(x), float(y)) for x, y in number_rows(picture.witness)]
    stated = picture.witness.radius if isinstance(picture.witness, Witness) else None
    radius = float(picture.params.get("radius") or stated or picture.verdict.value or 0.01)
    picture.add("rect", width=_SIDE, height=_SIDE, fill="none", stroke=_INK)
    for index in sorted(range(len(centres)), key=lambda index: index in picture.culprit):
        x, y = _SIDE * centres[index][0], _SIDE * (1 - centres[index][1])
        fill, stroke = (_ALARM, _ALARM) if index in picture.culprit else (_FILL, _INK)
        picture.add(
            "circle", cx=x, cy=y, r=_SIDE * radius, fill=fill, fill_opacity=0.6, stroke=stroke
        )
        picture.label(x, y, index, min(16, 0.8 * _SIDE * radius))


def _network(picture: Picture) -> None:
    """The wires that carry a 1 of the unsorted input are red."""
    comparators = [(low, high) for low, high in number_rows(picture.witness)]
    stated = picture.witness.order if isinstance(picture.witness, Witness) else 0
    wires = picture.params.get("inputs") or stated or 1 + max(map(max, comparators))
    columns = _comparator_columns(comparators, wires)
    gap = min(36, _SIDE / wires)
    step = (_SIDE - 2 * gap) / (max(columns, default=0) + 2)
    picture.height = gap * wires
    values = list(picture.culprit or [0] * wires)
    since = [gap] * wires

    def run_wire(wire: int, x: float) -> None:
        y = gap * (wire + 0.5)
        picture.line(
            (since[wire], y), (x, y), _ALARM if values[wire] else _FAINT, 1 + 2 * values[wire]
        )
        since[wire] = x

    places = [gap + step * (column + 1) for column in columns]
    for x, (low, high) in zip(places, comparators, strict=True):
        run_wire(low, x)
        run_wire(high, x)
        values[low], values[high] = sorted((values[low], values[high]))
    for wire in range(wires):
        run_wire(wire, _SIDE - gap)
        picture.label(gap / 2, gap * (wire + 0.5), wire, gap / 2.5)
        if picture.culprit:
            picture.label(_SIDE - gap / 2, gap * (wire + 0.5), values[wire], gap / 2.5, _ALARM)
    for x, pair in zip(places, comparators, strict=True):
        ends = [(x, gap * (wire + 0.5)) for wire in pair]
        picture.line(ends[0], ends[1], _INK, min(1.5, step / 3))
        for _, y in ends:
            picture.add("circle", cx=x, cy=y, r=min(3.5, step / 1.5), fill=_INK)


def _comparator_columns(comparators: list[tuple[int, int]], wires: int) -> list[int]:
    """Each layer takes as many columns as keep its comparators from overlapping, and one more."""
    depths = [0] * wires
    layers: dict[int, list[int]] = {}
    for index, (low, high) in enumerate(comparators):
        depths[low] = depths[high] = max(depths[low], depths[high]) + 1
        layers.setdefault(depths[low], []).append(index)
    columns, start = [0] * len(comparators), 0
    for depth in sorted(layers):
        lowest_ends: list[int] = []
        for index in sorted(layers[depth], key=comparators.__getitem__):
            low, high = comparators[index]
            free = next((at for at, end in enumerate(lowest_ends) if end < low), len(lowest_ends))
            lowest_ends[free : free + 1] = [high]
            columns[index] = start + free
        start += len(lowest_ends) + 1
    return columns


def _squares(picture: Picture) -> None:
    rows = number_rows(picture.witness)
    order = len(rows[0])
    across = math.ceil(math.sqrt(len(rows) // order))
    side = _SIDE / (across * (order + 1) - 1)
    picture.height = side * (math.ceil(len(rows) / order / across) * (order + 1) - 1)

    def corner(square: int, row: int, column: int) -> tuple[float, float]:
        down, right = divmod(square, across)
        return side * (right * (order + 1) + column), side * (down * (order + 1) + row)

    for index, symbols in enumerate(rows):
        for column, symbol in enumerate(symbols):
            x, y = corner(*divmod(index, order), column)
            picture.cell(x, y, side, _hue(symbol, order))
            picture.label(x + side / 2, y + side / 2, symbol, side / 2)
    for square in set(picture.culprit[:2]):
        for row, column in (picture.culprit[2:4], picture.culprit[4:]):
            picture.cell(*corner(square, row, column), side, "none", _ALARM)


def _colouring(picture: Picture) -> None:
    colours = [colour for row in number_rows(picture.witness) for colour in row]
    across = min(len(colours), max(20, 10 * math.ceil(math.sqrt(len(colours)) / 8)))
    side = _SIDE / max(across, 20)
    picture.height = side * math.ceil(len(colours) / across)
    count = max(colours) + 1
    fills = (_FILL, _INK) if count <= 2 else [_hue(colour, count) for colour in range(count)]
    for at, colour in enumerate(colours):
        picture.cell(side * (at % across), side * (at // across), side, fills[colour])
    if picture.culprit:
        start, step = picture.culprit
        for at in range(start, start + step * picture.params["k"], step):
            picture.cell(side * (at % across), side * (at // across), side, _ALARM, _ALARM)


def _vertex_places(graph: list[set[int]]) -> list[list[float]]:
    """On a circle; from there, a small sparse graph is untangled by springs."""
    order = len(graph)
    angles = 2 * np.pi * np.arange(order) / order
    places = np.column_stack([np.sin(angles), -np.cos(angles)])
    if 2 < order <= _MAX_SPRUNG_VERTICES and sum(map(len, graph)) < 3 * order:
        joined = np.array([[other in neighbours for other in range(order)] for neighbours in graph])
        places += np.random.default_rng(0).normal(0, 0.05, places.shape)
        for stride in np.linspace(0.3, 0.001, 400):
            apart = places[:, None] - places
            lengths = np.linalg.norm(apart, axis=2) + 1e-6
            forces = (
                apart * (1 / (order * lengths**2) - joined * lengths * order**0.5)[..., None]
            ).sum(1)
            places += stride * forces / (np.linalg.norm(forces, axis=1, keepdims=True) + 1e-6)
        places -= (places.max(axis=0) + places.min(axis=0)) / 2
        places /= np.abs(places).max()
    scaled: list[list[float]] = (_SIDE / 2 + (_SIDE / 2 - 14) * places).tolist()
    return scaled


def _graph(picture: Picture, marked: Sequence[tuple[int, int]]) -> None:
    graph = neighbour_sets(picture.witness, picture.params.get("n", 0))
    places = _vertex_places(graph)
    radius = min(12, 1.3 * _SIDE / len(graph))
    if radius < 12:  # On the rim, the larger marks of the culprit would cover each other.
        for position, vertex in enumerate(picture.culprit):
            angle = math.tau * position / len(picture.culprit)
            places[vertex] = [_SIDE * (2 + math.sin(angle)) / 4, _SIDE * (2 - math.cos(angle)) / 4]
    for vertex, neighbours in enumerate(graph):
        for other in sorted(each for each in neighbours if each > vertex):
            picture.line(places[vertex], places[other], _FAINT, min(1, 0.2 + radius / 12))
    for one, other in marked:
        picture.line(places[one], places[other], _ALARM, 2.5)
        if other not in graph[one]:
            picture.shapes[-1].set("stroke-dasharray", "8 6")
    for vertex in sorted(range(len(graph)), key=lambda vertex: vertex in picture.culprit):
        (x, y), blamed = places[vertex], vertex in picture.culprit
        size = 12 if blamed else radius
        fill = _ALARM if blamed else _FILL
        picture.add("circle", cx=x, cy=y, r=size, fill=fill, stroke=_INK, stroke_width=size / 12)
        if size >= 6:
            picture.label(
                x, y, vertex, size * (1 if vertex < 100 else 0.8), "white" if blamed else _INK
            )


def _graph_with_set(picture: Picture) -> None:
    _graph(picture, list(combinations(picture.culprit, 2)))


def _graph_with_cycle(picture: Picture) -> None:
    cycle = picture.culprit if len(picture.culprit) > 1 else ()
    _graph(picture, list(pairwise(cycle + cycle[:1])))


def _cities(picture: Picture) -> None:
    form = picture.params["form"]
    if form != "rectilinear":
        if not (
            form == "graph" or isinstance(picture.witness, bytes) or is_edge_list(picture.witness)
        ):
            raise ValueError("a matrix of distances has no picture")
        _graph(picture, [])
        return
    points = np.array(number_rows(picture.witness), float)
    points -= points.min(axis=0)
    points *= (_SIDE - 2 * _MARGIN) / (points.max() or 1)
    picture.height = points[:, 1].max() + 2 * _MARGIN
    for city, (x, y) in enumerate(points + _MARGIN):
        fill = _ALARM if city in picture.culprit else _FILL
        picture.add("circle", cx=x, cy=picture.height - y, r=12, fill=fill, stroke=_INK)
        picture.label(x, picture.height - y, city, 12)


_DRAWERS: dict[str, Callable[[Picture], None]] = {
    "cage": _graph_with_cycle,
    "circles-in-square": _circles,
    "girth5": _graph_with_cycle,
    "mols": _squares,
    "ramsey": _graph_with_set,
    "sorting-network": _network,
    "tsp-gap": _cities,
    "vdw": _colouring,
}
