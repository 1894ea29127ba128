"""Stores what was posted as a solver: one file, or an archive of a folder.

Entries are written here, one by one, and never by the archive modules. Only plain files and
folders are made, so no later entry can find a link to write through.
"""

import io
import os
import stat
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar, cast

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import is_compressed, unpacking_reader
from tcsexam_fast._native import Cancellation, Cancelled, Rejection
from tcsexam_fast._solver.languages import PROGRAM
from tcsexam_fast._solver.source import write_source

from .faults import Fault

Read = TypeVar("Read")

MAX_ENTRIES = 10_000
UPLOAD = "upload.tar.gz"
_SUBMISSION = "submission"
_MAX_TREE_BYTES = 2 << 30
_MAX_TREE_ENTRIES = 100_000
_MAX_DEPTH = 64
_MAX_PATH_BYTES = 1024
_MAX_NAME_BYTES = 255
_CHUNK_BYTES = 1 << 16
_ELF_MAGIC = b"\x7fELF"
_TAR_MAGIC_AT = 257
_ZIP_MAGICS = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_ENTRY_MAGIC = b"PK\x01\x02"
_FINDER_FOLDER = "__MACOSX"


@dataclass(frozen=True, slots=True)
class _Entry:
    name: str
    is_executable: bool
    modified_s: float
    content: IO[bytes] | None
    """None for a folder."""


def store(
    body: bytes, language: str | None, place: Path, max_bytes: int, stop: Cancellation
) -> Path:
    """Make the submission in the folder `place`, and return its path."""
    content = _unpacked(body, max_bytes) if is_compressed(body) else body
    if content.startswith(_ZIP_MAGICS):
        entries = _zip_entries(content)
    elif content.startswith((b"ustar\0", b"ustar  \0"), _TAR_MAGIC_AT):
        entries = _tar_entries(_ShortReads(io.BytesIO(content)))
    else:
        return _store_file(content, language, place)
    folder = _Folder(place / "unpacking", max_bytes, MAX_ENTRIES, stop)
    folder.add_all(entries)
    return folder.top().rename(place / _SUBMISSION)


def stored_in(place: Path) -> Path:
    """What `store` made there."""
    return place / _SUBMISSION if (place / _SUBMISSION).exists() else next(place.iterdir())


def store_tree(body: bytes, place: Path, stop: Cancellation) -> Path:
    """A tar archive of /app, whose top stays its top. The upload is kept too, for audits."""
    (place / UPLOAD).write_bytes(body)
    with tempfile.TemporaryFile(dir=place) as plain:
        read = unpacking_reader(io.BufferedReader(io.BytesIO(body)), "the body")
        while chunk := _reading(lambda: read(_CHUNK_BYTES)):
            _require_small(plain.tell() + len(chunk), _MAX_TREE_BYTES)
            plain.write(chunk)
        plain.seek(0)
        folder = _Folder(place / _SUBMISSION, _MAX_TREE_BYTES, _MAX_TREE_ENTRIES, stop)
        folder.add_all(_tar_entries(_ShortReads(plain)))
    return place / _SUBMISSION


def _store_file(content: bytes, language: str | None, place: Path) -> Path:
    is_script = content.startswith(b"#!") and b"python" not in content.partition(b"\n")[0]
    if content.startswith(_ELF_MAGIC) or (is_script and language is None):
        (place / PROGRAM).write_bytes(content)
        return place / PROGRAM
    if not content.strip():
        raise InputError("the body is empty: wanted a solver's source, or an archive")
    if b"\0" in content:
        raise InputError("the body is no UTF-8 source, program, zip or tar (plain, gz, bz2 or xz)")
    return write_source(content, language, place)


class _Folder:
    def __init__(self, root: Path, max_bytes: int, max_entries: int, stop: Cancellation) -> None:
        root.mkdir()
        self._root = root
        self._max_bytes = max_bytes
        self._max_entries = max_entries
        self._stop = stop
        self._bytes = 0
        self._entries = 0
        self._is_folder: dict[tuple[str, ...], bool] = {(): True}

    def add_all(self, entries: Iterator[_Entry]) -> None:
        while entry := _reading(lambda: next(entries, None)):
            self._add(entry)

    def _add(self, entry: _Entry) -> None:
        parts = _parts(entry.name)
        self._entries += 1
        for depth in range(1, len(parts) + (entry.content is None)):
            if parts[:depth] not in self._is_folder:
                self._is_folder[parts[:depth]] = True
                self._root.joinpath(*parts[:depth]).mkdir()
            elif not self._is_folder[parts[:depth]]:
                raise InputError(f"in the archive, {entry.name!r} needs a folder where a file is")
        _require_few(max(self._entries, len(self._is_folder) - 1), self._max_entries)
        if entry.content is None:
            return
        if parts in self._is_folder:
            raise InputError(f"the archive holds {entry.name!r} twice")
        self._is_folder[parts] = False
        path = self._root.joinpath(*parts)
        self._copy(entry.content, path)
        path.chmod(0o755 if entry.is_executable else 0o644)
        with suppress(OverflowError, ValueError):  # `make` decides by the times.
            os.utime(path, (entry.modified_s, entry.modified_s))

    def top(self) -> Path:
        """An archive of a folder, and not of its contents, means that folder."""
        names = {parts[0] for parts in self._is_folder if parts} - {_FINDER_FOLDER}
        names = {name for name in names if not name.startswith("._")}
        if len(names) == 1 and self._is_folder[(only := names.pop(),)]:
            return self._root / only
        return self._root

    def _copy(self, content: IO[bytes], path: Path) -> None:
        with path.open("xb") as file:
            while chunk := _reading(lambda: content.read(_CHUNK_BYTES)):
                self._bytes += len(chunk)
                _require_small(self._bytes, self._max_bytes)
                if self._stop.cancelled:
                    raise Cancelled("cancelled")
                file.write(chunk)


def _parts(name: str) -> tuple[str, ...]:
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    shown = repr(name[:100])
    if name.startswith("/") or ".." in parts or "\\" in name:
        raise InputError(f"the path {shown} could lead out of the archive")
    if not name.isprintable():
        raise InputError(f"the path {shown} in the archive is not printable UTF-8")
    if (
        len(parts) > _MAX_DEPTH
        or len(name.encode()) > _MAX_PATH_BYTES
        or any(len(part.encode()) > _MAX_NAME_BYTES for part in parts)
    ):
        raise InputError(
            f"the path {shown} passes {_MAX_DEPTH} levels, {_MAX_PATH_BYTES} bytes, "
            f"or {_MAX_NAME_BYTES} bytes in one name"
        )
    return parts


class _ShortReads:
    """tarfile reads an extended header whole, whatever size it claims."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int) -> bytes:
        if not 0 <= size <= 4 * _CHUNK_BYTES:
            raise InputError("a header in the archive is too long")
        return self._file.read(size)


def _tar_entries(file: _ShortReads) -> Iterator[_Entry]:
    with tarfile.open(fileobj=cast(IO[bytes], file), mode="r:", encoding="utf-8") as archive:
        for member in archive:
            if member.issparse() or not (member.isfile() or member.isdir()):
                raise _not_plain(member.name)
            is_executable = bool(member.mode & stat.S_IXUSR)
            yield _Entry(member.name, is_executable, member.mtime, archive.extractfile(member))
        # tarfile takes a damaged header for the end.
        file.seek(archive.offset)
        while rest := file.read(_CHUNK_BYTES):
            if rest.strip(b"\0"):
                raise tarfile.ReadError(f"no header at byte {archive.offset}")


def _zip_entries(content: bytes) -> Iterator[_Entry]:
    _require_few(content.count(_ZIP_ENTRY_MAGIC), MAX_ENTRIES)  # zipfile lists them all at once.
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            mode = member.external_attr >> 16
            if stat.S_IFMT(mode) not in (0, stat.S_IFREG, stat.S_IFDIR):
                raise _not_plain(member.filename)
            # With any other method, zipfile unpacks without a bound.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("the entries of a zip archive must be stored or deflated")
            modified_s = time.mktime((*member.date_time, 0, 0, -1))
            opened = None if member.is_dir() else archive.open(member)
            yield _Entry(member.filename, bool(mode & stat.S_IXUSR), modified_s, opened)


def _unpacked(body: bytes, max_bytes: int) -> bytes:
    try:
        content = unpacking_reader(io.BufferedReader(io.BytesIO(body)), "the body")(max_bytes + 1)
    except Rejection as error:
        raise InputError(str(error)) from None
    _require_small(len(content), max_bytes)
    return content


def _reading(step: Callable[[], Read]) -> Read:
    try:
        return step()
    except (InputError, Fault):
        raise
    except Exception as error:  # The archive modules raise many kinds for damage.
        raise InputError(f"the archive is damaged: {error}") from None


def _not_plain(name: str) -> InputError:
    return InputError(f"{name[:100]!r} in the archive is a link or a special file")


def _require_few(count: int, max_entries: int) -> None:
    if count > max_entries:
        raise Fault("too_large", f"the archive holds more than {max_entries} files and folders")


def _require_small(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise Fault("too_large", f"the body unpacks to more than {max_bytes} bytes")
