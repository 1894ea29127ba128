"""SVG pictures of witnesses, with the culprit in red. A picture proves nothing: it uses floats."""

import colorsys
import math
import os
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any
from xml.etree import ElementTree

import numpy as np

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.verdict import Verdict

from . import helpers
from .objects import neighbour_sets
from .witness import AnyWitness

SIDE = 720
MARGIN = 24
_LINE_HEIGHT = 18
_CAPTION_LETTERS = 84
_MAX_SHAPES = 200_000
_MAX_SPRUNG_VERTICES = 300
INK, FAINT, FILL, ALARM = "#22303c", "#8fa3b5", "#cfe3f5", "#d81e2c"


@dataclass
class Picture:
    """One witness, and the shapes drawn of it so far, in a box `SIDE` wide."""

    witness: AnyWitness
    params: Mapping[str, Any]
    verdict: Verdict
    height: float = SIDE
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

    def label(self, x: float, y: float, text: object, size: float, colour: str = INK) -> None:
        lowered = y + 0.35 * size
        self.add(
            "text", str(text), x=x, y=lowered, font_size=size, fill=colour, text_anchor="middle"
        )

    def cell(self, x: float, y: float, side: float, fill: str, stroke: str = "white") -> None:
        width = side / (6 if stroke == ALARM else 16)
        self.add(
            "rect", x=x, y=y, width=side, height=side, fill=fill, stroke=stroke, stroke_width=width
        )


def require_picture(family: str, path: PathLike) -> None:
    if not hasattr(helpers.of(family), "draw"):
        drawn = ", ".join(helpers.families_with("draw"))
        raise InputError(f"there is no plot for {family}, but for: {drawn}")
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
            helpers.of(family).draw(picture)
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
    top = MARGIN + _LINE_HEIGHT * len(lines)
    size = {"width": SIDE + 2 * MARGIN, "height": math.ceil(top + height + MARGIN)}
    root = _element(
        "svg", None, xmlns="http://www.w3.org/2000/svg", font_family="sans-serif", **size
    )
    root.set("viewBox", f"0 0 {size['width']} {size['height']}")
    root.append(_element("rect", None, fill="white", **size))
    for number, line in enumerate(lines):
        y = MARGIN + _LINE_HEIGHT * number
        root.append(_element("text", line, x=MARGIN, y=y, font_size=14, fill=INK))
    group = _element("g", transform=f"translate({MARGIN} {top})")
    group.extend(shapes)
    root.append(group)
    return ElementTree.ElementTree(root)


def hue(index: int, count: int) -> str:
    """Pale colours, none of them red."""
    channels = colorsys.hls_to_rgb(0.1 + 0.7 * index / max(count - 1, 1), 0.8, 0.65)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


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
    scaled: list[list[float]] = (SIDE / 2 + (SIDE / 2 - 14) * places).tolist()
    return scaled


def draw_graph(picture: Picture, marked: Sequence[tuple[int, int]]) -> None:
    graph = neighbour_sets(picture.witness, picture.params.get("n", 0))
    places = _vertex_places(graph)
    radius = min(12, 1.3 * SIDE / len(graph))
    if radius < 12:  # On the rim, the larger marks of the culprit would cover each other.
        for position, vertex in enumerate(picture.culprit):
            angle = math.tau * position / len(picture.culprit)
            places[vertex] = [SIDE * (2 + math.sin(angle)) / 4, SIDE * (2 - math.cos(angle)) / 4]
    for vertex, neighbours in enumerate(graph):
        for other in sorted(each for each in neighbours if each > vertex):
            picture.line(places[vertex], places[other], FAINT, min(1, 0.2 + radius / 12))
    for one, other in marked:
        picture.line(places[one], places[other], ALARM, 2.5)
        if other not in graph[one]:
            picture.shapes[-1].set("stroke-dasharray", "8 6")
    for vertex in sorted(range(len(graph)), key=lambda vertex: vertex in picture.culprit):
        (x, y), blamed = places[vertex], vertex in picture.culprit
        size = 12 if blamed else radius
        fill = ALARM if blamed else FILL
        picture.add("circle", cx=x, cy=y, r=size, fill=fill, stroke=INK, stroke_width=size / 12)
        if size >= 6:
            picture.label(
                x, y, vertex, size * (1 if vertex < 100 else 0.8), "white" if blamed else INK
            )


def draw_graph_with_cycle(picture: Picture) -> None:
    cycle = picture.culprit if len(picture.culprit) > 1 else ()
    draw_graph(picture, list(pairwise(cycle + cycle[:1])))
