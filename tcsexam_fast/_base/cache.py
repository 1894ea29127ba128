"""The one cache: values in a diskcache, and beside it the files that programs must open by path.

Processes may share it, and it may be deleted at any time. A value is believed only if its checksum
holds. A cache that is damaged, or cannot be read or written, is merely empty.
"""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tcsexam_fast._native import Cancellation

from . import forks, places

Value = TypeVar("Value")

MAX_VALUES_BYTES = 1 << 30
_WAIT_FOR_WRITERS_S = 10
_CHECKSUM_BYTES = 32


def get(kind: type[Value], keys: Iterable[str]) -> dict[str, Value]:
    """The values that are there and intact, by key."""
    found = {}
    with _values() as values:
        for key in keys:
            if isinstance(entry := values.get(key), bytes):
                checksum, packed = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
                with suppress(msgspec.DecodeError):
                    if checksum == _checksum(key, packed):
                        found[key] = msgspec.msgpack.decode(packed, type=kind)
    return found


def put(entries: Mapping[str, object]) -> None:
    """When the cache is full, what was used longest ago makes room."""
    with _values() as values:
        for key, value in entries.items():
            with suppress(UnicodeError, OverflowError):
                packed = msgspec.msgpack.encode(value)
                values[key] = _checksum(key, packed) + packed


def folder(name: str) -> Path:
    """A folder of the cache, which only its owner can reach. Raises OSError."""
    root = places.cache_folder()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    (root / name).mkdir(parents=True, exist_ok=True)
    return (root / name).resolve()


def made_once(path: Path, make: Callable[[Path], object], stop: Cancellation | None) -> Path:
    """A file or folder that `make` writes, however many threads and processes ask at once.

    It appears whole or not at all. Without `stop`, raises BlockingIOError instead of waiting for
    another maker.
    """
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    lock, draft = (path.with_name(f".{path.name}.{role}") for role in ("lock", "draft"))
    with forks.locked(lock, os.O_WRONLY | os.O_CREAT, wait_until=stop):
        if not path.exists():
            shutil.rmtree(draft, ignore_errors=True)
            make(draft)
            draft.rename(path)
        lock.unlink(missing_ok=True)  # Whoever comes later finds the result itself.
    return path


def evict(entries: Path, max_bytes: int) -> None:
    """Remove the subfolders that were touched longest ago, until the rest fit."""
    total_bytes = 0
    with suppress(OSError):
        for entry in sorted(entries.glob("[!.]*"), key=os.path.getmtime, reverse=True):
            total_bytes += sum(file.stat().st_size for file in entry.rglob("*"))
            if total_bytes > max_bytes:
                shutil.rmtree(entry, ignore_errors=True)


@contextmanager
def _values() -> Iterator[Any]:
    """Open for one short step, since no fork may copy a connection to SQLite."""
    import diskcache

    is_open = False
    try:
        with (
            forks.held_off(),
            diskcache.Cache(
                folder("values"),
                timeout=_WAIT_FOR_WRITERS_S,
                size_limit=MAX_VALUES_BYTES,
                eviction_policy="least-recently-used",
            ) as values,
            values.transact(),
        ):
            is_open = True
            yield values
    except (OSError, sqlite3.Error, diskcache.Timeout) as error:
        if type(error) is sqlite3.DatabaseError:  # It is damaged, and the next use makes it anew.
            shutil.rmtree(places.cache_folder() / "values", ignore_errors=True)
    if not is_open:
        yield {}


def _checksum(key: str, packed: bytes) -> bytes:
    return hashlib.sha256(key.encode() + b"\0" + packed).digest()
