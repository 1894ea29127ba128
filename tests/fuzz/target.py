"""What is fuzzed, and what must hold of any input.

A target takes a few files. One input of the fuzzer is the target's name on a line, and then those
files with a separator between them, so that a saved input says by itself how to run it.
"""

import functools
import json
import math
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tcsexam_fast import InputError

SEPARATOR = b"\n====8<====\n"
BUDGET = 0.002
"""Milliseconds of work, so that a slow input is a loop that no budget bounds."""


@dataclass(frozen=True)
class Target:
    name: str
    seeds: Callable[[], Iterable[tuple[bytes, ...]]]
    run: Callable[..., bool]
    """Raises if the product is at fault. Otherwise says whether it accepted the files."""


def pack(name, files):
    return name.encode() + b"\n" + SEPARATOR.join(files)


def unpack(data):
    name, _, files = data.partition(b"\n")
    return name.decode(errors="replace"), files.split(SEPARATOR)


def one_in(count, content):
    """A choice of options that an input always makes in the same way."""
    return zlib.crc32(content) % count == 0


def or_input_error(read):
    """For a reader of the caller's own files, whose every fault is an InputError."""

    @functools.wraps(read)
    def run(*files):
        try:
            read(*files)
        except InputError:
            return False
        return True

    return run


def accepted(verdict):
    """Asserts that a submission may get this verdict, and that it can be printed."""
    assert verdict.status in ("ok", "invalid", "unsolved", "undecided"), verdict
    assert "brought down" not in verdict.reason and "memory ran out" not in verdict.reason, verdict
    assert verdict.ok or verdict.reason, verdict
    for number in (verdict.value, verdict.reward):
        assert not isinstance(number, float) or math.isfinite(number), verdict
    json.dumps([verdict.value, verdict.reason], ensure_ascii=False).encode()
    return verdict.ok
