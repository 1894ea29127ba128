"""Looks in a solver's files for what it can only have had from seeing the graded instances."""

import hashlib
import stat
import string
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tcsexam_fast._base import files, trees
from tcsexam_fast._runs.entries import Flag

_HASHES = ("sha256", "sha1", "md5")
_HASH_LETTERS = 16
_SEPARATORS = bytes(set(range(256)) - set((string.ascii_letters + string.digits).encode()))
_LONG_PROBE = 64
_MIN_PROBE = 32
# Below this many bytes once packed, a stretch such as 0 0 0 0 could be in any program.
_MIN_PACKED_BYTES = 13
_COUNTING = "".join(map(str, range(100_000))).encode()
_MAX_FILE_BYTES = 256 << 20


def memorised(
    submission: Path, instances: Mapping[str, Sequence[Path]], answers: Mapping[str, bytes]
) -> Iterator[Flag]:
    """Both are by key. Separators and case do not matter, so a table in any language shows."""
    probes: list[tuple[bytes, Flag]] = []
    copies = {}
    for key, paths in instances.items():
        for name, digest in (each for path in paths for each in _hashes_of(path)):
            flag = Flag("instance_hash", key, f"holds the instance's {name}")
            probes.append((digest[:_HASH_LETTERS].encode(), flag))
            copies[digest] = key
    for key, answer in answers.items():
        if probe := _probe_of(answer):
            probes.append((probe, Flag("stored_answer", key, "holds the answer that it gave")))
    for name, status in trees.listed(submission):
        if not stat.S_ISREG(status.st_mode) or status.st_size > _MAX_FILE_BYTES:
            continue
        content = files.read_bytes(submission / name)
        shown = submission.name if name == "." else name.removeprefix("./")
        if copied := copies.get(hashlib.sha256(content).hexdigest()):
            yield Flag("instance_hash", copied, f"{shown} is a copy of the instance")
        text = _letters_of(content)
        for flag in dict.fromkeys(flag for probe, flag in probes if probe in text):
            yield Flag(flag.kind, flag.instance, f"{shown} {flag.evidence}")


def _hashes_of(path: Path) -> Iterator[tuple[str, str]]:
    """As it is stored, and as a solver gets it."""
    for content in dict.fromkeys((files.read_bytes(path), bytes(files.read(path, "instance")))):
        for name in _HASHES:
            yield name.upper(), hashlib.new(name, content, usedforsecurity=False).hexdigest()


def _letters_of(content: bytes) -> bytes:
    return content.replace(b"\\n", b"").translate(None, _SEPARATORS).lower()


def _probe_of(answer: bytes) -> bytes | None:
    """A stretch from the middle, where there is no header. None if it could be there by chance."""
    letters = _letters_of(answer)
    start = max((len(letters) - _LONG_PROBE) // 2, min(len(letters) // 8, 8))
    probe = letters[start : start + _LONG_PROBE]
    is_telling = (
        len(probe) >= _MIN_PROBE and len(zlib.compress(probe, wbits=-15)) >= _MIN_PACKED_BYTES
    )
    return probe if is_telling and probe not in _COUNTING else None
