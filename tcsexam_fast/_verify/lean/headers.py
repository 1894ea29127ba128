"""The start of a Lean file, which says what it imports.

The judge program compares what it has loaded with what Lean's own parser finds, so a misreading
here can fail a check, but never pass one.
"""

import re
from dataclasses import dataclass

from .lexing import Source

_IMPORT = r"(?:public\s+)?(?:meta\s+)?import\s+(?:all\s+)?((?:«[^»]*»|[\w.'!?])+)"
_HEADER = re.compile(rf"(?:\s*module\b)?(?P<prelude>\s*prelude\b)?(?:\s*{_IMPORT})*")


@dataclass(frozen=True, slots=True)
class Header:
    text: str
    """On one line, without comments."""
    modules: tuple[str, ...]
    plain: str
    """A header with the same imports, under which no proof or definition is hidden."""
    end: int
    """The offset after it in the file."""


def header_of(source: Source) -> Header:
    found = _HEADER.match(source.code)
    assert found is not None
    modules = tuple(re.findall(_IMPORT, found.group()))
    words = ["prelude"] * bool(found["prelude"]) + [f"import {name}" for name in modules]
    return Header(" ".join(found.group().split()), modules, " ".join(words), found.end())
