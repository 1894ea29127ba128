"""The second look at a record reads the file again, by other means than the first.

It shares no code with `reading`. It takes all numbers out of the text with regular expressions, and
asks whether they are the object that the first reader gave, with nothing left over but a size line,
a header, an index or a radius.
"""

import json
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Any

Rows = Sequence[Sequence[Any]]

_NUMBER = r"[-+]?(?:\d+/\d+|(?:\d+\.?\d*|\.\d+)(?:(?:[eEdD]|\*\^)[-+]?\d+)?)"
_NUMBERS = re.compile(rf"(?<![\w.]){_NUMBER}(?![\w.])")
_NOISE = re.compile(
    r"(?:#|%|//|```).*|dtype\s*=[^)\]}\n]*|(?<![\w.])[A-Za-z][\w.]*(?=\()|^\s*e\s", re.MULTILINE
)
_KEY = r"""(?:"[^"\n]*"|'[^'\n]*'|\b[A-Za-z][\w .-]*)[ \t]*[:=]"""
_SCALAR = re.compile(
    rf"""{_KEY}[ \t]*["']?({_NUMBER}|[A-Za-z][^\n"'(\[]*)["']?(?=[ \t]*(?:[,;}}\r\n]|[A-Za-z]|$))"""
)
_TITLE = re.compile(r"""^[ \t,;|"']*[^\W\d_].*""", re.MULTILINE)
_PAULIS = re.compile(r"(?<![\w])[-+]?([IXZY_]+)(?![\w])", re.IGNORECASE)
_HALF = Fraction(1, 2)


def holds(content: bytes, rows: Rows) -> bool:
    text = content.decode(errors="replace").replace("\N{MINUS SIGN}", "-")
    if "_SECTION" in text:
        return _is_tsplib_of(text, rows)
    text = re.sub(r"(?i)\b(?:np\.)?(true|false)_?\b", lambda m: "01"[len(m[1]) == 4], text)
    text = _NOISE.sub("", text)
    if len(rows[0]) == 2 and {frozenset(row) for row in rows} in _graphs_in(text):
        return True
    return any(_are_rows(tokens, rows) for tokens in _passages(text, len(rows) == 1))


def _passages(text: str, is_one_row: bool) -> Iterator[list[str]]:
    """The tokens of each stretch of text that could be a table."""
    yield from ([scalar] for scalar in _SCALAR.findall(text) if re.fullmatch(_NUMBER, scalar))
    for passage in re.split(_KEY, _SCALAR.sub("", text)):
        lettered = _PAULIS.sub(
            lambda m: m[1].upper().translate(str.maketrans("I_XZY", "00123")), passage
        )
        for variant in (passage, re.sub(r"(\d),(\d+)", r"\1.\2", passage), lettered):
            without_titles = _TITLE.sub("", variant)
            yield _NUMBERS.findall(without_titles)
            if is_one_row:
                yield from map(_NUMBERS.findall, re.split(r"""[\])}]|["']\s*,""", without_titles))
                yield from map(_NUMBERS.findall, without_titles.splitlines())


def _value(token: str) -> Fraction:
    return Fraction(re.sub(r"[dD]|\*\^", "e", token))


def _are_rows(tokens: list[str], rows: Rows) -> bool:
    flat = [entry for row in rows for entry in row]
    for offset, start in product((0, 1), range(3)):
        if start and len(tokens[:1] and tokens[0]) >= len(rows[0]) > 2:
            break  # That is a word, and no count.
        if "".join(tokens[start:]) == "".join(str(entry + offset) for entry in flat) and _is_head(
            [*map(_value, tokens[:start])], rows
        ):
            return True
    if len(tokens) < len(rows) or any(len(token) > 4000 for token in tokens):
        return False
    numbers = list(map(_value, tokens))
    shapes = [(len(rows), len(rows[0])), *([(len(flat), 1)] if len(rows) == 1 else [])]
    for (count, width), before, after in product(shapes, (0, 1), (0, 1)):
        stride = before + width + after
        start = len(numbers) - count * stride
        head, body = numbers[: max(start, 0)], numbers[max(start, 0) :]
        # Without an index, 0 and 1 are a header only above the centres of circles.
        is_header = head == [*range(width + after)] and (before or width > 2 or 0 < flat[0] < 1)
        if start < 0 or not (is_header or _is_head(head, rows)):
            continue
        if before and [each - body[0] for each in body[::stride]] != list(range(count)):
            continue
        if after and len(set(body[stride - 1 :: stride])) > 1:
            continue
        entries = [each for at, each in enumerate(body) if before <= at % stride < before + width]
        side = head[1] if len(head) == 2 and head[1] >= 2 else 1
        if flat in (entries, [e - 1 for e in entries], [e / side + _HALF for e in entries]):
            return True
    return _are_points_of(numbers, rows)


def _is_head(head: list[Fraction], rows: Rows) -> bool:
    """Whether the numbers before the rows are their size, an order, a radius or a header."""
    count, width = len(rows), len(rows[0])
    sizes = (count, width, Fraction(count, width))
    if len(head) == 1 and width == 2:
        return head[0] == count or head[0] < _HALF or head[0] >= max(map(max, rows))
    if len(head) == 2 and width == 2:
        return count in head
    return (
        all(each in sizes for each in head)
        if len(head) < 2
        else len(head) == 2 and any(each in sizes for each in head)
    )


def _are_points_of(numbers: list[Fraction], distances: Rows) -> bool:
    dimension, rest = divmod(len(numbers), len(distances))
    if rest or len(distances) != len(distances[0]):
        return False
    points = [numbers[at : at + dimension] for at in range(0, len(numbers), dimension)]
    return [list(row) for row in distances] == [
        [sum(abs(a - b) for a, b in zip(one, other, strict=True)) for other in points]
        for one in points
    ]


def _graphs_in(text: str) -> Iterator[set[frozenset[int]]]:
    """The edges, for each way in which the text could list neighbours or links."""
    lists = re.findall(r"""(\d+)["']?\s*:[ \t]*[\[({]?((?:[ \t,]*\d+\b(?!["']?\s*:))*)""", text)
    for offset in (0, 1):
        yield {
            frozenset((int(v) - offset, int(w) - offset))
            for v, row in lists
            for w in re.findall(r"\d+", row)
        }
    ends = re.findall(r"""["'](?:source|target)["']\s*:\s*["']?([^"',}]+)""", text)
    ids = re.findall(r"""["']id["']\s*:\s*["']?([^"',}]+)""", text) or list(dict.fromkeys(ends))
    number = {name.strip(): at for at, name in enumerate(ids)}
    vertices = [number.get(name.strip(), -1) for name in ends]
    yield set(map(frozenset, zip(vertices[::2], vertices[1::2], strict=False)))
    if found := re.search(r"""adjacency["']?\s*[:=]\s*(\[.*?\]\s*\])""", text, re.DOTALL):
        table = [
            json.loads(f"[{', '.join(_NUMBERS.findall(row))}]")
            for row in re.findall(r"\[([^\[\]]*)\]", found[1])
        ]
        yield {frozenset((v, w)) for v, row in enumerate(table) for w in row}
        yield {frozenset((v, w)) for v, row in enumerate(table) for w, bit in enumerate(row) if bit}


def _is_tsplib_of(text: str, rows: Rows) -> bool:
    cities = range(len(rows))

    def section(name: str) -> list[Fraction]:
        found = re.search(rf"{name}_SECTION([^A-Z]*(?:E[-+\d][^A-Z]*)*)", re.sub("#.*", "", text))
        return [*map(_value, _NUMBERS.findall(found[1]))] if found else []

    if weights := section("EDGE_WEIGHT"):
        orders = (lambda a, b: True, int.__lt__, int.__le__, int.__gt__, int.__ge__)
        return any(
            weights == [rows[a][b] for a in cities for b in cities if is_listed(a, b)]
            for is_listed in orders
        )
    numbers = section("NODE_COORD")
    points = [list(point) for point in zip(numbers[1::3], numbers[2::3], strict=False)]
    if points == [list(row) for row in rows]:
        return True

    def fits(length: int, dx: Fraction, dy: Fraction) -> bool:
        square = (dx * dx + dy * dy) / (10 if re.search(r"TYPE\W+ATT", text) else 1)
        if re.search(r"TYPE\W+(ATT|CEIL)", text):
            return bool((length - 1) ** 2 < square <= length**2)
        if found := re.search(r"TYPE\W+(MAN|MAX)", text):
            square = (dx + dy if found[1] == "MAN" else max(dx, dy)) ** 2
        return bool((length - _HALF) ** 2 <= square < (length + _HALF) ** 2)

    return len(points) == len(rows) and all(
        fits(rows[a][b], abs(points[a][0] - points[b][0]), abs(points[a][1] - points[b][1]))
        for a, b in combinations(cities, 2)
    )
