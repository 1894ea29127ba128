"""SHA-256 digests, by which a changed submission, instance or limit is noticed."""

import hashlib
import json
import os
import stat
from collections.abc import Iterable
from pathlib import Path

from ._errors import InputError
from ._files import PathLike


def of_values(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def of_each(items: Iterable[object]) -> str:
    """Of a long series, without holding it."""
    digest = hashlib.sha256()
    for item in items:
        digest.update(json.dumps(item).encode())
    return digest.hexdigest()


def of_file(path: PathLike) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {os.fspath(path)!r}: {error.strerror}") from None


def of_tree(root: Path) -> str:
    """Covers names, contents, link targets and the executable bit, but not times."""
    if root.is_file():
        return of_file(root)
    entries = []
    folders = [root]
    while folders:
        try:
            paths = sorted(folders.pop().iterdir())
            for path in (path for path in paths if path.name != "__pycache__"):
                mode = path.lstat().st_mode
                if stat.S_ISDIR(mode):
                    folders.append(path)
                content = of_file(path) if stat.S_ISREG(mode) else ""
                target = os.readlink(path) if stat.S_ISLNK(mode) else ""
                entries.append((str(path.relative_to(root)), content, target, mode & stat.S_IXUSR))
        except OSError as error:
            raise InputError(f"cannot read {error.filename!r}: {error.strerror}") from None
    return of_each(entries)
