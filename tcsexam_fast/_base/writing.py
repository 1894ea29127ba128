"""The ways in which a file is written."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import InputError
from .files import PathLike


@contextmanager
def replacing(path: Path, *, is_locked: bool = False) -> Iterator[Path]:
    """Yields a draft to write, so that a reader sees the old file or the new one, never half.

    Under a lock the draft always has one name, and so replaces any that a killed writer left.
    """
    own = "" if is_locked else f".{os.urandom(8).hex()}"
    draft = path.with_name(f".{path.name}{own}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Like `replacing`, for a folder that is not there yet and has one writer."""
    draft = path.with_name(f".{path.name}.part")
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(draft, ignore_errors=True)
    yield draft
    draft.rename(path)


def replace_file(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


@contextmanager
def callers_file(path: PathLike) -> Iterator[Path]:
    """For a file that the caller named. Its folder is made, and any fault raises InputError."""
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        yield Path(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
