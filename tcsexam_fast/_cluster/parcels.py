"""Files and folders as they travel between nodes: a stream of pieces, named by its hash."""

import functools
import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tcsexam_fast._base import digests
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import MAX_FILE_BYTES, PathLike

MESSAGE_BYTES = 1 << 20
# Asking whether a node has so small a file would take longer than sending it.
_ENCLOSED_BYTES = 16 << 10
_BYTES_OF_A_PIECE = 256  # Roughly, beside its data.
_PLAIN_FILE = stat.S_IFREG | 0o600

Listing = Sequence[tuple[str, os.stat_result]]
"""The paths below a folder and what lies there, each folder before its content."""


class Entry(NamedTuple):
    name: str
    mode: int
    changed_ns: int


class Piece(NamedTuple):
    """A folder, a link with its target, or the next part of a file."""

    entry: Entry
    data: bytes


@dataclass(frozen=True, slots=True)
class Address:
    """What a node is told of a parcel."""

    digest: str
    name: str
    origin: str
    """The part of its path before the name, by which messages call it."""
    enclosed: list[Piece] | None


@dataclass(frozen=True, slots=True)
class Parcel:
    address: Address
    parent: Path
    entries: tuple[Entry, ...]

    def messages(self) -> Iterator[list[Piece]]:
        return messages(self.parent, self.entries)


def pack_file(path: PathLike, most_bytes: int = MAX_FILE_BYTES) -> Parcel:
    """Raises InputError unless it is a regular file that can be read."""
    origin, name = _split(path)
    try:
        status = os.stat(path)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {os.fspath(path)!r}: {error}") from None
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{os.fspath(path)!r} is not a regular file")
    if status.st_size > most_bytes:
        raise InputError(f"{os.fspath(path)}: larger than the limit of {most_bytes} bytes")
    parent, entries = Path(origin).absolute(), (Entry(name, _PLAIN_FILE, 0),)
    if status.st_size > _ENCLOSED_BYTES:
        digest, enclosed = _digest(parent, entries, [status]), None
    else:
        enclosed = list(_pieces(parent, entries))
        digest = Hash(enclosed).digest()
    return Parcel(Address(digest, name, origin, enclosed), parent, entries)


def pack_folder(folder: Path, listing: Listing) -> Parcel:
    """Modes and modification times travel too, since `make` decides by them."""
    origin, name = _split(folder.resolve())
    entries = tuple(
        Entry(os.path.normpath(f"{name}/{inner}"), status.st_mode, status.st_mtime_ns)
        for inner, status in listing
    )
    digest = _digest(Path(origin), entries, [status for _, status in listing])
    return Parcel(Address(digest, name, origin, None), Path(origin), entries)


def trusted_listing(root: Path, is_passed_over: Callable[[Path], bool]) -> Listing:
    """Of a folder of the judge's own. What a link leads to takes the place of the link."""

    def walk(name: str, above: frozenset[tuple[int, int]]) -> Iterator[tuple[str, os.stat_result]]:
        status = (root / name).stat()
        identity = (status.st_dev, status.st_ino)
        if stat.S_ISREG(status.st_mode):
            yield name, status
        elif stat.S_ISDIR(status.st_mode) and identity not in above:
            yield name, status
            for child in sorted((root / name).iterdir()):
                if child.exists() and not is_passed_over(child):
                    yield from walk(f"{name}/{child.name}", above | {identity})

    try:
        return list(walk(".", frozenset()))
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


def messages(parent: Path, entries: Iterable[Entry]) -> Iterator[list[Piece]]:
    """The pieces in groups of bounded size, so that no large file is ever held in memory."""
    message: list[Piece] = []
    size = 0
    for piece in _pieces(parent, entries):
        message.append(piece)
        size += len(piece.data) + _BYTES_OF_A_PIECE
        if size >= MESSAGE_BYTES:
            yield message
            message, size = [], 0
    if message:
        yield message


class Hash:
    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self._hash = hashlib.sha256()
        self.add(pieces)

    def add(self, pieces: Iterable[Piece]) -> None:
        for entry, data in pieces:
            self._hash.update(ascii((*entry, len(data))).encode())
            self._hash.update(data)

    def digest(self) -> str:
        return self._hash.hexdigest()


def write(pieces: Iterable[Piece], parent: Path) -> None:
    for (name, mode, _), data in pieces:
        path = parent / name
        if stat.S_ISDIR(mode):
            path.mkdir(parents=True, exist_ok=True)
        elif stat.S_ISLNK(mode):
            path.symlink_to(os.fsdecode(data))
        else:
            with path.open("ab") as file:
                file.write(data)


def set_modes_and_times(entries: Iterable[Entry], parent: Path) -> None:
    """For when all is written."""
    for name, mode, changed_ns in entries:
        if stat.S_ISREG(mode):
            (parent / name).chmod(mode & 0o777 | stat.S_IRUSR | stat.S_IWUSR)
        os.utime(parent / name, ns=(changed_ns, changed_ns), follow_symlinks=False)


def _pieces(parent: Path, entries: Iterable[Entry]) -> Iterator[Piece]:
    for entry in entries:
        path = parent / entry.name
        try:
            if stat.S_ISDIR(entry.mode):
                yield Piece(entry, b"")
            elif stat.S_ISLNK(entry.mode):
                yield Piece(entry, os.readlink(bytes(path)))
            else:
                with path.open("rb") as file:
                    yield Piece(entry, file.read(MESSAGE_BYTES))
                    while data := file.read(MESSAGE_BYTES):
                        yield Piece(entry, data)
        except OSError as error:
            raise InputError(f"cannot read {str(path)!r}: {error.strerror}") from None


def _digest(parent: Path, entries: tuple[Entry, ...], statuses: Iterable[os.stat_result]) -> str:
    """Files are read again only if they may have changed."""
    now_ns = time.time_ns()
    stamps = tuple(digests.stamp(status, now_ns) for status in statuses)
    return _known_digest(parent, entries, object() if None in stamps else stamps)


@functools.lru_cache(maxsize=256)
def _known_digest(parent: Path, entries: tuple[Entry, ...], stamps: object) -> str:
    return Hash(_pieces(parent, entries)).digest()


def _split(path: PathLike) -> tuple[str, str]:
    before, slash, name = os.fspath(path).rpartition("/")
    return before + slash, name
