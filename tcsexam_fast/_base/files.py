"""The one place where input is read: paths or content in, plain text for the graders out."""

import codecs
import io
import os
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import TypeAlias, TypeGuard

from tcsexam_fast._native import Rejection, Text

from .errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathLike | bytes | bytearray | memoryview
"""A string is always a path, and bytes are always content."""

MAX_FILE_BYTES = 16 << 30
# A packed file may unpack to so many bytes, and to so many more for each of its own.
MAX_FREE_UNPACKED_BYTES = 256 << 20
MAX_UNPACKING_RATIO = 100
COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2")

_PATH_TYPES = (str, os.PathLike)
_CONTENT_TYPES = (bytes, bytearray, memoryview)
_MODULE_OF_MAGIC = {b"\x1f\x8b\x08": "gzip", b"\xfd7zXZ\x00": "lzma"} | {
    b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)
}
_COMPRESSION_MAGICS = tuple(_MODULE_OF_MAGIC)
_HEAD_BYTES = max(map(len, _COMPRESSION_MAGICS))
# The mark of little-endian UTF-32 starts with that of UTF-16, so it comes first.
_ENCODING_OF_MARK = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
_ENCODED_STARTS = (*_COMPRESSION_MAGICS, *_ENCODING_OF_MARK)
_CHUNK_BYTES = 1 << 20
_SMALL_BYTES = 16 << 20


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, _PATH_TYPES)


def is_compressed(content: bytes) -> bool:
    return content.startswith(_COMPRESSION_MAGICS)


def needs_decoding(content: bytes) -> bool:
    return content.startswith(_ENCODED_STARTS)


def read(source: Source, role: str, max_bytes: int = MAX_FILE_BYTES) -> Text:
    """Read a file or take content, and undo compression and a marked encoding.

    `role`, such as "answer", names content in messages. An unreadable path raises InputError;
    content that is damaged or over `max_bytes`, packed or unpacked, raises Rejection.
    """
    return decode(_read_raw(source, role, max_bytes), max_bytes)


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


def decode(text: Text, max_bytes: int) -> Text:
    """Unpack a file, and turn text with a byte-order mark into UTF-8. A name decides neither."""
    head = text.head(_HEAD_BYTES)
    if not needs_decoding(head):
        return text
    if is_compressed(head):
        text = Text(text.name, _unpack(text, max_bytes))
    for mark, encoding in _ENCODING_OF_MARK.items():
        if text.head(len(mark)) == mark:
            try:
                return Text(text.name, str(text, encoding).encode())
            except UnicodeError as error:
                raise Rejection(f"{text.name}: starts as {encoding} but is not: {error}") from None
    return text


def read_bytes(path: PathLike) -> bytes:
    """As they are. Without a buffer this takes half the system calls."""
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def read_string(source: Source, role: str, max_bytes: int = MAX_FILE_BYTES) -> str:
    """A caller's own text file, such as JSON or TOML. Every fault raises InputError."""
    try:
        text = read(source, role, max_bytes)
    except Rejection as error:
        raise InputError(str(error)) from None
    content = bytes(text)
    fault = content.find(0)  # No text format has a zero byte, though UTF-8 allows it.
    try:
        if fault < 0:
            return content.decode()
    except UnicodeDecodeError as error:
        fault = error.start
    line = content.count(b"\n", 0, fault) + 1
    raise InputError(f"{text.name}, line {line}: not UTF-8 text; save the file as UTF-8")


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
    """A file that is on course to pass a limit is measured first, so a refusal takes no memory."""
    content, unpacked = bytes(text), io.BytesIO()
    packed = io.BytesIO(content)
    is_measured = False
    for chunk in _unpacked_chunks(packed, text.name, max_bytes):
        unpacked.write(chunk)
        if is_measured or unpacked.tell() <= _SMALL_BYTES:
            continue
        ratio = unpacked.tell() / packed.tell()
        if ratio > MAX_UNPACKING_RATIO or ratio * len(content) > max_bytes:
            for _ in _unpacked_chunks(io.BytesIO(content), text.name, max_bytes):
                pass
            is_measured = True
    return unpacked.getvalue()


def _unpacked_chunks(packed: io.BytesIO, name: str, max_bytes: int) -> Iterator[bytes]:
    buffered: io.BufferedReader = io.BufferedReader(packed)
    read_chunk = unpacking_reader(buffered, name)
    size = 0
    while chunk := read_chunk(_CHUNK_BYTES):
        size += len(chunk)
        if size > max_bytes:
            raise Rejection(f"{name}: unpacks to more than the limit of {max_bytes} bytes")
        if size > MAX_FREE_UNPACKED_BYTES + MAX_UNPACKING_RATIO * buffered.tell():
            raise Rejection(
                f"{name}: unpacks to more than the limit of {MAX_FREE_UNPACKED_BYTES} bytes plus "
                f"{MAX_UNPACKING_RATIO} times its packed size; if that is real, unpack it first"
            )
        yield chunk
