"""The files of stored answers: compressed, hashed, and within a bound for each grading."""

import gzip
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base import digests, files

MAX_GRADING_BYTES = 1 << 30
"""What the answers of one grading may take of the disk."""
MAX_PLAIN_BYTES = 4096
"""A file takes a block of the disk anyway, so one of this size stays as it is."""

_SUFFIX = ".gz"
_LEVEL = 4  # The quickest that shrinks a run of blanks a thousand times.
_SPARED_BYTES = 256 << 20
_SPARED_SHARE = 1 / 8

Row = tuple[int, str, str, int | None, bool]
"""Of the table `answers`."""


class Damaged(Exception):
    """A stored answer is lost or has changed. That is our fault, and never the submission's."""


@dataclass(frozen=True, slots=True)
class Packed:
    content: bytes
    is_compressed: bool
    sha256: str
    """Of the answer itself."""

    def unpacked(self) -> bytes:
        return gzip.decompress(self.content) if self.is_compressed else self.content


def pack(answer: memoryview, *, may_compress: bool = True) -> Packed:
    sha256 = digests.of_bytes(answer)
    if (
        not may_compress
        or len(answer) <= MAX_PLAIN_BYTES
        or files.is_compressed(bytes(answer[:16]))
    ):
        return Packed(bytes(answer), False, sha256)
    return Packed(gzip.compress(answer, _LEVEL, mtime=0), True, sha256)


def write(path: Path, packed: Packed, held_bytes: int, run: Path) -> int | None:
    """Return the room that it takes, or None if its grading, which holds so much, has no more.

    A grading may hold no more than stays free, and a part of the disk is spared for the verdicts.
    So no submission's answers can end the grading of another.
    """
    size = max(len(packed.content), MAX_PLAIN_BYTES)
    disk = shutil.disk_usage(run)
    spared = max(held_bytes + size, min(_SPARED_BYTES, disk.total * _SPARED_SHARE))
    if held_bytes + size > MAX_GRADING_BYTES or (disk.total and disk.free - size < spared):
        return None
    os.makedirs(path.parent, exist_ok=True)
    with open(f"{path}{_SUFFIX * packed.is_compressed}", "wb", buffering=0) as file:
        if file.write(packed.content) != len(packed.content):
            file.truncate(0)  # Others have filled the disk in the meantime.
            return None
    return size


def read(path: Path, is_compressed: bool, sha256: str | None) -> bytes:
    stored = Path(f"{path}{_SUFFIX}") if is_compressed else path
    if not stored.is_file():
        raise Damaged(f"{stored} is lost")
    with suppress(OSError, EOFError, zlib.error):
        content = gzip.decompress(stored.read_bytes()) if is_compressed else stored.read_bytes()
        if sha256 in (None, digests.of_bytes(content)):
            return content
    raise Damaged(f"{stored} is not what was graded: its hash differs")


def stored_file(path: Path) -> Path:
    """For a reader that unpacks files by itself, and needs no proof that they are intact."""
    return path if path.exists() else Path(f"{path}{_SUFFIX}")


def of_format_1(gradings: Iterable[tuple[int, list[Path], str | None]]) -> Iterator[Row]:
    """Format 1 has one digest of all the files of an attempt. Those that fit it get their hashes.

    Of a solver's answers it has none, so they get no row.
    """
    for grading, paths, digest in gradings:
        hashes = [(path.name, digests.of_file(path)) for path in paths if path.is_file()]
        if digests.of_each(hashes) == digest:
            yield from ((grading, name, sha256, 0, False) for name, sha256 in hashes)
        else:
            yield from ((grading, path.name, "", 0, False) for path in paths)
