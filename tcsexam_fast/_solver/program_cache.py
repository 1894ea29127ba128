"""Keeps compiled programs, each under a digest of all that went into it.

An entry is one file, which appears whole or not at all and carries its own checksum, so processes
need no lock. A cache that cannot be read or written is merely empty. The entries are spread over
shelves that are bounded one by one, so making room never lists the whole cache.
"""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from tcsexam_fast._base import forks, places
from tcsexam_fast._base.writing import replace_file

from .compiler import stamp

_SHELVES = 64
_SHELF_BYTES = 8 << 20
_CHECKSUM_BYTES = 32


class _Entry(msgspec.Struct):
    key: str
    program: bytes
    log: str
    headers: Sequence[str]
    headers_stamp: str


def restore(key: str, program: Path) -> str | None:
    """Write the program and return its build log, unless it must be built again."""
    path = _path(key)
    try:
        stored = path.read_bytes()
        checksum, packed = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(packed).digest():
            return None
        entry = msgspec.msgpack.decode(packed, type=_Entry)
    except (OSError, msgspec.DecodeError):
        return None
    if (entry.key, entry.headers_stamp) != (key, stamp(entry.headers)):
        return None
    with suppress(OSError):
        os.utime(path)
    with forks.held_off():
        program.write_bytes(entry.program)
    program.chmod(0o755)
    return entry.log


def keep(key: str, program: Path, log: str, headers: Sequence[str]) -> None:
    """`headers` are the files whose change would outdate the program."""
    path = _path(key)
    with suppress(OSError, UnicodeError):
        if program.stat().st_size > _SHELF_BYTES // 2:
            return
        entry = _Entry(key, program.read_bytes(), log, headers, stamp(headers))
        packed = msgspec.msgpack.encode(entry)
        places.cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            replace_file(path, hashlib.sha256(packed).digest() + packed)
        finally:
            _make_room(path.parent)


def _path(key: str) -> Path:
    return places.cache_folder() / "compiled-programs" / f"{int(key, 16) % _SHELVES:02}" / key


def _make_room(shelf: Path) -> None:
    """What was used longest ago goes first, and with it what killed writers left."""
    files = []
    for path in shelf.iterdir():
        with suppress(FileNotFoundError):
            status = path.stat()
            files.append((status.st_mtime_ns, status.st_size, path))
    total_bytes = 0
    for _, size, path in sorted(files, reverse=True):
        total_bytes += size
        if total_bytes > _SHELF_BYTES:
            path.unlink(missing_ok=True)
