"""The one place where input is read: paths or content in, plain text for the graders out."""

import io
import os
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import TypeAlias, TypeGuard

from tcsexam_fast._native import Rejection, Text

from .errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathLike | bytes | bytearray | memoryview
"""A string is always a path, and bytes are always content."""

MAX_FILE_BYTES = 16 << 30
COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2")

_PATH_TYPES = (str, os.PathLike)
_CONTENT_TYPES = (bytes, bytearray, memoryview)
_MODULE_OF_MAGIC = {b"\x1f\x8b\x08": "gzip", b"\xfd7zXZ\x00": "lzma"} | {
    b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)
}
_COMPRESSION_MAGICS = tuple(_MODULE_OF_MAGIC)
_HEAD_BYTES = max(map(len, _COMPRESSION_MAGICS))
_MARKED_STARTS = {"UTF-32": rb"\xff\xfe\0\0|\0\0\xfe\xff", "UTF-16": rb"\xff\xfe|\xfe\xff"}
# Without a mark, the zeros beside its first ASCII letters give wide text away. Of the binary
# formats that we read, none has a zero in its first four bytes.
_LETTER = rb"[\t\n\r -~]"
_WIDE_STARTS = _MARKED_STARTS | {
    "UTF-32LE": rb"%b\0\0\0" % _LETTER,
    "UTF-32BE": rb"\0\0\0%b" % _LETTER,
    "UTF-16LE": rb"(?:%b\0){2}" % _LETTER,
    "UTF-16BE": rb"(?:\0%b){2}" % _LETTER,
}
_ENCODED = re.compile(b"|".join([*map(re.escape, _COMPRESSION_MAGICS), *_WIDE_STARTS.values()]))
_CHUNK_BYTES = 1 << 20
_SMALL_BYTES = 16 << 20
_PLAUSIBLE_RATIO = 50


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, _PATH_TYPES)


def is_compressed(content: bytes) -> bool:
    return content.startswith(_COMPRESSION_MAGICS)


def needs_decoding(content: bytes) -> bool:
    return _ENCODED.match(content) is not None


def read(
    source: Source, role: str, max_bytes: int = MAX_FILE_BYTES, *, may_be_binary: bool = False
) -> Text:
    """Read a file or take content, and undo compression and UTF-16.

    `role`, such as "answer", names content in messages. An unreadable path raises InputError;
    content that is damaged or over `max_bytes`, packed or unpacked, raises Rejection.
    """
    return decode(_read_raw(source, role, max_bytes), max_bytes, may_be_binary=may_be_binary)


def _read_raw(source: Source, role: str, max_bytes: int) -> Text:
    if isinstance(source, _CONTENT_TYPES):
        content = bytes(source)
        if len(content) > max_bytes:
            raise Rejection(f"{role}: larger than the limit of {max_bytes} bytes")
        return Text(role, content)
    if not isinstance(source, _PATH_TYPES):
        raise InputError(f"the {role} must be a path or bytes, not {type(source).__name__}")
    try:
        return Text.read_path(os.fsencode(source), max_bytes)
    except (OSError, ValueError) as error:
        path = os.fspath(source)
        hint = " (pass content as bytes; a string is a path)" if "\n" in path else ""
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot read the {role} {path[:200]!r}: {cause}{hint}") from None


def decode(text: Text, max_bytes: int, *, may_be_binary: bool) -> Text:
    """Undo compression and UTF-16, which are known by their first bytes and not by a file name.

    `may_be_binary` is for formats that we do not know. Only a mark then shows that it is text.
    """
    head = text.head(_HEAD_BYTES)
    if not _ENCODED.match(head):
        return text
    if is_compressed(head):
        text = Text(text.name, _unpack(text, max_bytes))
    for encoding, start in (_MARKED_STARTS if may_be_binary else _WIDE_STARTS).items():
        if re.match(start, text.head(_HEAD_BYTES)):
            try:
                return Text(text.name, bytes(text).decode(encoding).encode())
            except UnicodeError as error:
                raise Rejection(f"{text.name}: starts as {encoding} but is not: {error}") from None
    return text


def read_string(source: Source, role: str, max_bytes: int = MAX_FILE_BYTES) -> str:
    """A caller's own text file, such as JSON or TOML. Every fault raises InputError."""
    try:
        text = read(source, role, max_bytes)
    except Rejection as error:
        raise InputError(str(error)) from None
    try:
        return bytes(text).decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{text.name}, line {line}: not UTF-8; save the file as UTF-8") from None


def unpacking_reader(file: io.BufferedReader, name: str) -> Callable[[int], bytes]:
    """A `read(count)` that undoes compression as it goes, for files that may outgrow memory."""
    head = file.peek(_HEAD_BYTES)
    modules = [module for magic, module in _MODULE_OF_MAGIC.items() if head.startswith(magic)]
    if not modules:
        return file.read
    stream: io.BufferedIOBase = import_module(modules[0]).open(file)

    def read_unpacked(count: int) -> bytes:
        try:
            return stream.read(count)
        except MemoryError:
            raise
        except Exception as error:  # Each of the three modules has exceptions of its own.
            raise Rejection(f"{name}: damaged compressed data: {error}") from None

    return read_unpacked


def _unpack(text: Text, max_bytes: int) -> bytes:
    """What grows like a bomb is measured before more is kept, so that a bomb takes no memory."""
    packed, unpacked = io.BytesIO(text), io.BytesIO()
    is_measured = False
    for chunk in _unpacked_chunks(packed, text.name, max_bytes):
        unpacked.write(chunk)
        if not is_measured and unpacked.tell() > _SMALL_BYTES + _PLAUSIBLE_RATIO * packed.tell():
            for _ in _unpacked_chunks(io.BytesIO(text), text.name, max_bytes):
                pass
            is_measured = True
    return unpacked.getvalue()


def _unpacked_chunks(packed: io.BytesIO, name: str, max_bytes: int) -> Iterator[bytes]:
    read_chunk = unpacking_reader(io.BufferedReader(packed), name)
    size = 0
    while chunk := read_chunk(_CHUNK_BYTES):
        size += len(chunk)
        if size > max_bytes:
            raise Rejection(f"{name}: unpacks to more than the limit of {max_bytes} bytes")
        yield chunk
