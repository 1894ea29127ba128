"""Reads witnesses from files, arrays and plain Python data.

A file's format is told by its content and never by its name. A family's layout says what the rows
mean. A reader accounts for every token: where a file has two readings, it names both and refuses.
"""

import io
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from tcsexam_fast._base import files
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._families import ELEMENTS
from tcsexam_fast._native import Rejection, Text, Undecided
from tcsexam_fast._verify.constructions.witness import AnyWitness, Array, Witness

from . import python_data, tsplib
from .layouts import LAYOUTS
from .text import TextObjects

Reading: TypeAlias = AnyWitness | Rejection | Undecided

MAX_FILE_BYTES = 2 << 30
MAX_OBJECTS = 1 << 24

_NPY_MAGIC = b"\x93NUMPY"
_ZIP_MAGIC = b"PK\x03\x04"
_GRAPH_HEADERS = (b">>graph6<<", b">>sparse6<<")
# No other format has a first line of these letters, and then a line or two without a digit.
_GRAPH_LINES = re.compile(rb"\s*(?:>>(?:graph|sparse)6<<|:?[?-~]+\s*(?:$|\n[^0-9]*$))")
_REMARKS = re.compile(rb"#.*|^```[a-z6]{0,10}[ \t\r]*$", re.MULTILINE)
_PROBE_BYTES = 4096
_MAX_NPY_HEADER_BYTES = 1 << 16


@dataclass(frozen=True, slots=True)
class _Deferred(Sequence[Reading]):
    """Reads each of a file's objects when it is asked for, since all at once take much memory."""

    read: Callable[[int], AnyWitness]
    size: int

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Reading]:
        return map(self.__getitem__, range(self.size))

    def __getitem__(self, index: Any) -> Any:
        return _attempt(self.read, range(self.size)[index])


class Reader:
    def __init__(self, layout: str, params: Mapping[str, Any]) -> None:
        self._layout = layout
        self._params = params
        self._rank = LAYOUTS[layout].rank

    def as_stack(self, array: Array) -> Array | None:
        """An array with one object for each first index, viewed as tables. None if it is not."""
        rank = array.ndim - 1
        if rank == 2:
            return array
        if rank == 1 and self._layout in ("colouring", "words"):
            return array[:, None, :] if self._layout == "colouring" else array[:, :, None]
        if rank == 3 and self._layout == "squares" and array.shape[2] == array.shape[3]:
            count, squares, order, _ = array.shape
            return array.reshape(count, squares * order, order)
        return None

    def one(self, source: Any) -> Reading:
        if type(source) is np.ndarray:
            return _attempt(self._from_array, source, "witness")
        if not is_file(source):
            return _attempt(self._from_object, source)
        readings = self.many(source)
        if len(readings) == 1:
            return readings[0]
        return Rejection(f"found {len(readings)} objects, but wanted one; check_many takes many")

    def many(self, source: files.Source) -> Sequence[Reading]:
        """At least one reading. A path that cannot be read raises InputError."""
        try:
            file = files.read(source, "witness", MAX_FILE_BYTES)
            return self._from_file(file) or [Rejection(f"{file.name}: found no object")]
        except (Rejection, Undecided) as error:
            return [error]
        except MemoryError:
            return [Undecided("the memory ran out while the witness was read")]

    def _from_file(self, file: Text) -> Sequence[Reading]:
        name, head = file.name, file.head(_PROBE_BYTES)
        if head.startswith(_NPY_MAGIC):
            array = _load_npy(file)
            parts = array if array.ndim > self._rank and array.size else array[None]
            _require_few(len(parts), name)
            return _Deferred(lambda index: self._from_array(parts[index, ...], name), len(parts))
        if head.startswith(_ZIP_MAGIC):
            raise Rejection(f"{name}: found a zip or .npz archive; give one .npy file instead")
        if LAYOUTS[self._layout].takes_graphs and _GRAPH_LINES.match(_REMARKS.sub(b"", head)):
            return _graph_lines(bytes(file), name)
        if self._layout in tsplib.LAYOUTS and tsplib.is_tsplib(file):
            return [tsplib.read(file, self._layout)]
        objects = TextObjects(file, self._layout, self._params)
        _require_few(len(objects), name)
        return _Deferred(lambda index: _from_zero(objects.read(index)), len(objects))

    def _from_data(self, data: object, name: str) -> Witness:
        text = Text(name, python_data.spelt(data).encode(errors="replace"))
        objects = TextObjects(text, self._layout, self._params)
        if len(objects) != 1:
            raise Rejection(
                f"{name}: found {len(objects)} objects, but wanted one; check_many takes many"
            )
        witness = objects.read(0)
        del witness.notes[0]  # Its shape cannot be misread.
        return witness

    def _from_array(self, array: Array, name: str) -> AnyWitness:
        if array.dtype not in ELEMENTS:
            array = _with_direct_elements(array)
        if array.dtype not in ELEMENTS:
            return self._from_data(array, name)
        stack = self.as_stack(array[None])
        if stack is None:
            shape = " by ".join(map(str, array.shape)) or "none"
            raise Rejection(
                f"{name}: an array of the shape {shape} is no single object of this kind"
            )
        table: Array = stack[0]
        return table

    def _from_object(self, source: Any) -> AnyWitness:
        if isinstance(source, Mapping | list | tuple | set | frozenset):
            return self._from_data(source, "witness")
        if hasattr(source, "nodes") and hasattr(source, "edges"):
            numbers = {node: number for number, node in enumerate(source.nodes)}
            edges = [(numbers[one], numbers[other]) for one, other, *_ in source.edges]
            return self._from_data({"n": len(numbers), "edges": edges}, "witness")
        if hasattr(source, "__array__"):
            return self._from_array(np.asarray(source), "witness")
        kind = type(source).__name__
        raise InputError(f"a witness must be a path, bytes, an array or a list, not {kind}")


def is_file(source: object) -> bool:
    return files.is_path(source) or isinstance(source, bytes | bytearray | memoryview)


def _attempt(read: Callable[..., AnyWitness], *arguments: Any) -> Reading:
    try:
        return read(*arguments)
    except (Rejection, Undecided) as error:
        return error
    except (MemoryError, RecursionError) as error:
        return Undecided(f"the witness brought down its reader: {error!r}")


def _from_zero(witness: Witness) -> Witness:
    if witness.counts_from_one:
        witness.table = witness.table - np.ones((), witness.table.dtype)
        witness.notes.append("the file counts from 1, and this verdict from 0")
    return witness


def _require_few(count: int, name: str) -> None:
    if count > MAX_OBJECTS:
        raise Undecided(f"{name}: more objects than the limit of {MAX_OBJECTS}")


def _graph_lines(content: bytes, name: str) -> list[bytes]:
    for header in _GRAPH_HEADERS:
        content = content.replace(header, b"")
    if b"#" in content or b"```" in content[:_PROBE_BYTES]:
        content = _REMARKS.sub(b"", content)
    lines = content.split(None, MAX_OBJECTS)
    _require_few(len(lines), name)
    return lines


def _with_direct_elements(array: Array) -> Array:
    """A copy in a type that the graders read in place, if there is one that loses nothing."""
    if array.dtype.kind in "iu" and (array.size == 0 or array.max() <= np.iinfo(np.int64).max):
        return array.astype(np.int64)
    if array.dtype.kind == "f" and array.dtype.itemsize <= np.dtype(np.float64).itemsize:
        return array.astype(np.float64)
    return array


def _load_npy(file: Text) -> Array:
    """The header sizes no allocation, and nothing is unpickled."""
    name, content = file.name, memoryview(file)
    stream = io.BytesIO(file.head(_MAX_NPY_HEADER_BYTES))
    formats = np.lib.format
    try:
        is_first_version = formats.read_magic(stream) == (1, 0)
        read = formats.read_array_header_1_0 if is_first_version else formats.read_array_header_2_0
        shape, by_columns, dtype = read(stream)
        if math.prod(filter(None, shape)) > len(content):  # Empty rows would take no room.
            raise ValueError(f"the shape {shape} is too large for a file of this size")
        flat = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
        if stream.tell() + flat.nbytes != len(content):
            raise ValueError("more follows its array")
        return flat.reshape(shape, order="F" if by_columns else "C")
    except Exception as error:  # NumPy raises many kinds for a damaged header.
        raise Rejection(f"{name}: not a .npy file of numbers: {error}") from None
