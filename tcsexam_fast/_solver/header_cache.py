"""Keeps precompiled headers, and makes one when enough sources would use it.

No byte of a submission enters one: it is compiled from a list of standard headers, in a folder of
its own, and builds can only read it. One process at a time changes the cache. The others do not
wait for it, but build without.
"""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tcsexam_fast._base import digests, forks, places
from tcsexam_fast._base.writing import replace_file
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._host.sandbox import free_bytes, remove_tree

from .compiler import LIST_DEPENDENCIES, Compiler, stamp
from .includes import Headers, common_part, serves

_FOLDER = "precompiled-headers"
_HEADER = "headers.h"
_COMPILED = f"{_HEADER}.gch"
_MANIFEST = "manifest.json"
_DRAFT = "draft"
_MOST_BYTES = 1 << 30
_MOST_ENTRIES = 32
_REMEMBERED_SOURCES = 64
# Whatever is free beyond this is not needed by builds and answers.
_SPARED_BYTES = 512 << 20

Succeeds = Callable[[Sequence[str], Path], bool]
"""Runs a command in a folder, in the sandbox."""


class _Manifest(msgspec.Struct):
    compiler: str
    headers: Headers
    dependencies: list[str]
    stamp: str


@dataclass(frozen=True, slots=True)
class Precompiled:
    header: Path
    """The compiler finds the precompiled form beside it."""
    dependencies: Sequence[str]


class HeaderCache:
    def __init__(self, compiler: Compiler, machine: Machine) -> None:
        self._compiler = compiler
        self._machine = machine
        self.folder = places.cache_folder().resolve() / _FOLDER
        with suppress(OSError):
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(exist_ok=True)
        if not os.access(self.folder, os.R_OK | os.W_OK | os.X_OK):
            self.folder = machine.scratch / _FOLDER
            self.folder.mkdir(exist_ok=True)
        self._recent = self.folder.with_name("recent-headers.json")

    def find(
        self, source: str, headers: Headers, coming: dict[str, Headers], succeeds: Succeeds
    ) -> Precompiled | None:
        """`source` is a digest, as are the keys of `coming`, the sources yet to be built."""
        with suppress(OSError):
            if not any(serves(each.headers, headers) for _, each in self._usable(headers)):
                self._make_if_wanted(source, headers, coming, succeeds)
        with suppress(OSError):
            for entry, manifest in self._usable(headers):
                os.utime(entry)
                return Precompiled(entry / _HEADER, manifest.dependencies)
        return None

    def discard(self, precompiled: Precompiled) -> None:
        with suppress(OSError), forks.locked(self.folder):
            remove_tree(precompiled.header.parent)

    def _usable(self, headers: Headers) -> Iterator[tuple[Path, _Manifest]]:
        """The best comes first."""
        fitting = [(entry, each) for entry, each in self._entries() if each.headers <= headers]
        for entry, manifest in sorted(fitting, key=lambda pair: -len(pair[1].dependencies)):
            # The compiler itself would not notice that a header has changed.
            if manifest.stamp == _stamp(entry, manifest.dependencies):
                yield entry, manifest

    def _entries(self) -> Iterator[tuple[Path, _Manifest]]:
        for entry in self.folder.iterdir():
            with suppress(OSError, msgspec.DecodeError):
                manifest = msgspec.json.decode((entry / _MANIFEST).read_bytes(), type=_Manifest)
                if manifest.compiler == self._compiler.identity:
                    yield entry, manifest

    def _make_if_wanted(
        self, source: str, headers: Headers, coming: dict[str, Headers], succeeds: Succeeds
    ) -> None:
        """The latest sources that found nothing count too: some callers bring one at a time."""
        recent = self._read_recent() | {source: headers}
        self._write_recent(recent)
        made = [manifest.headers for _, manifest in self._entries()]
        unserved = {
            digest: each
            for digest, each in (recent | coming).items()
            if each == headers or not any(serves(part, each) for part in made)
        }
        if not (part := common_part(headers, list(unserved.values()))):
            return
        with forks.locked(self.folder):
            if any(serves(each.headers, headers) for _, each in self._usable(headers)):
                return
            try:
                self._make(part, succeeds)
            finally:  # If it failed, the same sources do not ask again.
                users = {digest for digest, each in unserved.items() if serves(part, each)}
                self._write_recent({d: each for d, each in recent.items() if d not in users})
                for digest in users:
                    coming.pop(digest, None)

    def _make(self, headers: Headers, succeeds: Succeeds) -> None:
        compiler, draft = self._compiler, self.folder / _DRAFT
        remove_tree(draft)
        if min(free_bytes(self.folder), free_bytes(self._machine.scratch)) < _SPARED_BYTES:
            return
        work = self._machine.new_folder("header")
        try:
            (work / _HEADER).write_text("".join(f"#include <{name}>\n" for name in sorted(headers)))
            command = [compiler.path, *compiler.flags, *LIST_DEPENDENCIES, "-xc++-header", _HEADER]
            if not succeeds([*command, "-o", _COMPILED], work):
                return
            if (dependencies := compiler.take_dependencies(work, [_HEADER])) is None:
                return
            shutil.move(work, draft)
            with (draft / _COMPILED).open("rb") as compiled:
                os.fsync(compiled.fileno())
            entry = self.folder / digests.of_values(compiler.identity, sorted(headers))
            remove_tree(entry)
            draft.rename(entry)
            manifest = _Manifest(
                compiler.identity, headers, dependencies, _stamp(entry, dependencies)
            )
            replace_file(entry / _MANIFEST, msgspec.json.encode(manifest))
        finally:
            remove_tree(work)
            remove_tree(draft)
        self._make_room()

    def _make_room(self) -> None:
        total_bytes = 0
        entries = sorted(self.folder.iterdir(), key=lambda entry: -entry.stat().st_mtime_ns)
        for position, entry in enumerate(entries):
            total_bytes += sum(file.stat().st_size for file in entry.glob("*"))
            if total_bytes > _MOST_BYTES or position >= _MOST_ENTRIES:
                remove_tree(entry)

    def _read_recent(self) -> dict[str, Headers]:
        try:
            return msgspec.json.decode(self._recent.read_bytes(), type=dict[str, Headers])
        except (OSError, msgspec.DecodeError):
            return {}

    def _write_recent(self, recent: dict[str, Headers]) -> None:
        """Two writers may lose one another's line, which costs one build its speed."""
        latest = dict(list(recent.items())[-_REMEMBERED_SOURCES:])
        with suppress(OSError):
            replace_file(self._recent, msgspec.json.encode(latest))


def _stamp(entry: Path, dependencies: Sequence[str]) -> str:
    return stamp([str(entry / _HEADER), str(entry / _COMPILED), *dependencies])
