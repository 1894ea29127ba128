"""SHA-256 digests, by which a changed submission, instance or limit is noticed."""

import hashlib
import json
import os
from collections.abc import Iterable

from .errors import InputError
from .files import PathLike

_CHUNK_BYTES = 1 << 16
_SECOND_NS = 10**9
_TICK_NS = 20_000_000


def of_values(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def of_each(items: Iterable[object]) -> str:
    """Of a long series, without holding it."""
    digest = hashlib.sha256()
    for item in items:
        digest.update(json.dumps(item).encode())
    return digest.hexdigest()


def of_file(path: PathLike) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            digest = hashlib.sha256()  # file_digest would clear a large buffer for each small file.
            while chunk := file.read(_CHUNK_BYTES):
                digest.update(chunk)
            return digest.hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {os.fspath(path)!r}: {error.strerror}") from None


def of_bytes(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()


def of_installed(paths: Iterable[PathLike]) -> str:
    """Of the sizes and times of a tool's files, which are the same in all copies of one image."""
    return of_values([_size_and_time(path) for path in paths])


def _size_and_time(path: PathLike) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


def stamp(status: os.stat_result, before_ns: int) -> tuple[int, ...] | None:
    """What changes whenever the file does. `before_ns` is a time before `status` was taken.

    Times of files advance in ticks, on some systems of two seconds. Within the tick of its last
    change, a file can change again unnoticed, and has no stamp.
    """
    tick_ns = _TICK_NS if status.st_ctime_ns % _SECOND_NS else 2 * _SECOND_NS
    if before_ns - status.st_ctime_ns < tick_ns:
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns
