"""Precompiled headers, for the sets of standard headers with which many sources begin.

Only headers that a source includes before anything else count: no macro, pragma, condition or other
header comes before them. The standard lets these be included in any order and any number of times.
A header that the source does not name is never added, since that could mend a wrong program or
break a right one. No byte of a submission enters a precompiled header, and builds can only read it.
"""

import codecs
import os
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tcsexam_fast._base import cache, digests, json
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import free_bytes, remove_tree

from .compiler import LIST_DEPENDENCIES, Compiler

Headers = frozenset[str]
Succeeds = Callable[[Sequence[str], Path], bool]
"""Runs a command in a folder, in the sandbox."""

MIN_USERS = 6
"""Precompiling costs about as much as three builds."""
MAX_BYTES = 1 << 30

_FOLDER = "precompiled-headers"
_HEADER = "headers.h"
_MANIFEST = "dependencies.json"
_SPARED_BYTES = 512 << 20  # Whatever is free beyond this is not needed by builds and answers.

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


@dataclass(frozen=True, slots=True)
class Precompiled:
    header: Path
    """The compiler finds the precompiled form beside it."""
    dependencies: Sequence[str]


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


def count_users(sources: Iterable[tuple[str, Headers]]) -> int:
    """Note the sources, each by its digest. Return how many begin like the last one."""
    users: dict[str, set[str]] = {}
    for digest, headers in sources:
        key = _users_key(headers)
        users.setdefault(key, set()).add(digest)
    for name, earlier in cache.get(set[str], users).items():
        users[name] |= earlier
    cache.put({name: sorted(each)[:MIN_USERS] for name, each in users.items()})
    return len(users[key]) if users else 0


def find(
    compiler: Compiler, source: str, headers: Headers, host: LocalExecutor, succeeds: Succeeds
) -> Precompiled | None:
    """Makes it if enough sources want it. Nobody waits for another process that does so."""
    try:
        folder = cache.folder(_FOLDER)
    except OSError:
        folder = host.scratch / _FOLDER
    entry = folder / digests.of_values(compiler.identity, sorted(headers))

    def make(draft: Path) -> None:
        cache.put({_users_key(headers): []})  # If it fails, the same sources do not ask again.
        _precompile(compiler, headers, draft, host, succeeds)
        cache.evict(folder, MAX_BYTES)

    with suppress(OSError, msgspec.DecodeError):
        if not entry.exists() and count_users([(source, headers)]) >= MIN_USERS:
            cache.made_once(entry, make, None)
        dependencies, stamp = msgspec.json.decode(
            (entry / _MANIFEST).read_bytes(), type=tuple[list[str], str]
        )
        # The compiler itself would not notice that a header has changed.
        if stamp == _stamp(entry, dependencies):
            os.utime(entry)
            return Precompiled(entry / _HEADER, dependencies)
    discard(entry)
    return None


def discard(entry: Path) -> None:
    shutil.rmtree(entry, ignore_errors=True)


def _precompile(
    compiler: Compiler, headers: Headers, draft: Path, host: LocalExecutor, succeeds: Succeeds
) -> None:
    """Leaves no `draft` if it fails."""
    if min(free_bytes(draft.parent), free_bytes(host.scratch)) < _SPARED_BYTES:
        return
    work = host.new_folder("header")
    try:
        (work / _HEADER).write_text("".join(f"#include <{name}>\n" for name in sorted(headers)))
        command = [compiler.path, *compiler.flags, *LIST_DEPENDENCIES, "-xc++-header", _HEADER]
        if succeeds([*command, "-o", f"{_HEADER}.gch"], work) and (
            dependencies := compiler.take_dependencies(work, [_HEADER])
        ):
            shutil.move(work, draft)
            with (draft / f"{_HEADER}.gch").open("rb") as compiled:
                os.fsync(compiled.fileno())
            (draft / _MANIFEST).write_text(json.line([dependencies, _stamp(draft, dependencies)]))
    finally:
        remove_tree(work)


def _stamp(entry: Path, dependencies: Sequence[str]) -> str:
    return digests.of_installed([entry / _HEADER, entry / f"{_HEADER}.gch", *dependencies])


def _users_key(headers: Headers) -> str:
    return f"users of {' '.join(sorted(headers))}"
