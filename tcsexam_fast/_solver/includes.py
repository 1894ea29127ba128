"""Which standard headers of a C++ source may be compiled ahead of it.

Only those that it includes before anything else counts: no macro, pragma, condition or other header
comes before them. The standard lets these be included in any order and any number of times, so a
part of them may be put first. A header that the source does not name is never added, since that
could mend a wrong program or break a right one.
"""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path

Headers = frozenset[str]

LEAST_USERS = 6
"""Precompiling costs about as much as three builds."""

_EVERYTHING = "bits/stdc++.h"
_SLOW = frozenset(
    """algorithm any array atomic bitset charconv chrono cmath complex condition_variable deque
    filesystem forward_list fstream functional future iomanip ios iostream istream iterator list
    locale map memory mutex numeric optional ostream queue random ranges regex set span sstream
    stack stdexcept string string_view thread tuple unordered_map unordered_set valarray variant
    vector""".split()  # noqa: SIM905
)
_QUICK = frozenset(
    """assert.h bit cassert cctype cerrno cfloat cinttypes climits compare concepts csignal cstdarg
    cstddef cstdint cstdio cstdlib cstring ctime ctype.h exception float.h initializer_list
    inttypes.h limits limits.h math.h new numbers signal.h stddef.h stdint.h stdio.h stdlib.h
    string.h time.h type_traits utility""".split()  # noqa: SIM905
)
# A backslash, or the trigraph for one, may join lines. Whatever holds one ends the search.
_LINE_COMMENT = rb"//(?:(?!\?\?/)[^\\\r\n])*+"
_BLOCK_COMMENT = rb"/\*(?:(?!\*/|\?\?/)[^\\])*+\*/"
_INCLUDE = re.compile(
    rb"(?:[ \t\r\n]++|%b[\r\n]|%b)*+" % (_LINE_COMMENT, _BLOCK_COMMENT)
    + rb"\#[ \t]*include[ \t]*<([\w./+]+)>[ \t]*(?:%b)?[\r\n]" % _LINE_COMMENT
)
_SEARCHED_BYTES = 1 << 16


def leading_headers(source: bytes) -> Headers:
    """Without those that are too small to be worth it."""
    text = source[:_SEARCHED_BYTES].removeprefix(codecs.BOM_UTF8)
    names: set[str] = set()
    position = 0
    while match := _INCLUDE.match(text, position):
        name, position = match[1].decode(), match.end()
        if name == _EVERYTHING:
            return frozenset([name])
        if name in _SLOW:
            names.add(name)
        elif name not in _QUICK:
            break
    return frozenset(names)


def leading_headers_of(path: Path) -> Headers:
    with path.open("rb") as file:
        return leading_headers(file.read(_SEARCHED_BYTES))


def serves(part: Headers, headers: Headers) -> bool:
    """Whether a source with these headers may use the part, and needs no better one."""
    return bool(part) and part <= headers and 2 * len(part) >= len(headers)


def common_part(headers: Headers, sources: Sequence[Headers]) -> Headers:
    """A part of the headers that serves them and that enough of the sources have, or nothing."""
    part: Headers = frozenset()
    while rest := sorted(headers - part):
        name = max(rest, key=lambda name: sum(name in each for each in sources))
        users = [each for each in sources if name in each]
        if len(users) < LEAST_USERS or (serves(part, headers) and len(users) < 0.75 * len(sources)):
            break
        part, sources = part | {name}, users
    return part if serves(part, headers) else frozenset()
