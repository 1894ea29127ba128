"""Renames a graph's vertices at random. The instance is the same, but no table knows it."""

import random
from collections.abc import Sequence

from tcsexam_fast._verify.answers.task import GraphFormat

_COMMENT_STARTS = (b"c", b"#", b"%")


def relabelled(content: bytes, graph_format: GraphFormat, rng: random.Random) -> bytes:
    """Of a valid instance. Its lines come out sorted, as they are in most real files."""
    lines = [line.split() for line in content.removeprefix(b"\xef\xbb\xbf").splitlines()]
    lines = [words for words in lines if not (words and words[0].startswith(_COMMENT_STARTS))]
    start = next(position for position, words in enumerate(lines) if words)
    header, rows = lines[start], lines[start + 1 :]
    sizes = [int(word) for word in header if word.isdigit()]
    num_fixed, num_free = sizes[:2] if graph_format == "two-layer" else (0, sizes[0])
    free = range(num_fixed + 1, num_fixed + num_free + 1)
    new = [*range(num_fixed + 1), *rng.sample(free, num_free)]
    if graph_format == "adjacency":
        lists = {new[vertex]: _renamed(row, new) for vertex, row in zip(free, rows, strict=False)}
        body = [_line(lists.get(vertex, ())) for vertex in free]
    elif graph_format == "sets":
        body = list(map(_line, sorted(_renamed(row, new) for row in rows if row)))
    else:
        body = [line for _, line in sorted(_edge(row, new) for row in rows if row)]
    return b"\n".join([b" ".join(header), *body, b""])


def _renamed(words: Sequence[bytes], new: Sequence[int]) -> list[int]:
    return sorted(new[int(word)] for word in words)


def _line(numbers: Sequence[int]) -> bytes:
    return b" ".join(b"%d" % number for number in numbers)


def _edge(words: list[bytes], new: Sequence[int]) -> tuple[list[int], bytes]:
    """A file that has the smaller end first keeps that, and likewise the larger."""
    tag = words[:1] if words[0].isalpha() else []
    ends = words[len(tag) : len(tag) + (2 if tag in ([], [b"e"]) else 1)]
    renamed = _renamed(ends, new)[:: 1 if int(ends[0]) <= int(ends[-1]) else -1]
    return renamed, b" ".join([*tag, _line(renamed), *words[len(tag) + len(ends) :]])
