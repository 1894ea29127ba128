"""Reads the JSON files that callers hand in, and writes all JSON."""

import json
import math
import os
import re
from typing import Any, TypeVar

import msgspec

from .errors import InputError
from .files import PathLike, read_string
from .writing import callers_file

Layout = TypeVar("Layout")

_MAX_BYTES = 1 << 30
_SHOWN_LETTERS = 30
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json(path: PathLike, role: str) -> Any:
    """A repeated key is an error, since one of its values would be lost in silence."""
    content = read_string(path, role, _MAX_BYTES)
    try:
        value = json.loads(content, object_pairs_hook=_without_repeats)
        if _SURROGATE.search(content):
            json.dumps(value, ensure_ascii=False).encode()
        return value
    except UnicodeEncodeError as error:
        raise InputError(f"{path}: {error.object[error.start]!a} is half a character") from None
    except json.JSONDecodeError as error:
        rest = content[error.pos : error.pos + _SHOWN_LETTERS].partition("\n")[0]
        found = repr(rest) if error.pos < len(content) else "the end of the file"
        raise InputError(f"{path}, line {error.lineno}: not JSON at {found}: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def read_json_as(path: PathLike, role: str, layout: type[Layout]) -> Layout:
    try:
        return msgspec.convert(read_json(path, role), layout)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}") from None


def as_number(value: object) -> int | float | None:
    """A finite number, also from a string that spells one. None for anything else."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        if isinstance(value, str):
            value = int(value) if value.strip().lstrip("+-").isdigit() else float(value)
        return value if math.isfinite(value) else None
    except (ValueError, OverflowError):
        return None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"the key {key!r} occurs twice in one object")
        fields[key] = value
    return fields


def compact(value: object) -> str:
    """One line, of result classes and plain data. This is the one encoder."""
    try:
        return _ENCODER.encode(value).decode()
    except UnicodeEncodeError:  # A byte of a file's name that is not UTF-8 becomes a question mark.
        plain = msgspec.to_builtins(value, enc_hook=_plain)
        return compact(json.loads(json.dumps(plain, ensure_ascii=False).encode(errors="replace")))


def line(value: object) -> str:
    """One line of ASCII, which no terminal obeys and no reader of lines splits."""
    text = compact(value)
    return msgspec.json.format(text, indent=0) if text.isascii() else json.dumps(json.loads(text))


def indented(value: object) -> str:
    """A whole file, laid out as upstream writes JSON."""
    return msgspec.json.format(compact(value), indent=2) + "\n"


def write_json(path: PathLike, value: object) -> None:
    with callers_file(path) as file:
        file.write_text(indented(value), encoding="utf-8")


def _plain(value: Any) -> object:
    """Paths, and NumPy's numbers."""
    return os.fspath(value) if isinstance(value, os.PathLike) else value.item()


_ENCODER = msgspec.json.Encoder(enc_hook=_plain)
