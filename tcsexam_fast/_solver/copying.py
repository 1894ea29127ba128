"""Copies a submitted file or folder. Links stay links and are never followed."""

import os
import stat
from pathlib import Path

from tcsexam_fast._base import forks
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.trees import listed
from tcsexam_fast._host.sandbox import Copier


def copy_folder(root: Path, target: Path) -> None:
    """`target` is an empty folder. Modification times are kept, since `make` decides by them."""
    entries, copier = listed(root), Copier(target)
    for name, status in entries:
        copier.count_entry()
        source, copy = f"{root}/{name}", f"{target}/{name}"
        if stat.S_ISDIR(status.st_mode):
            os.makedirs(copy, exist_ok=True)
        elif stat.S_ISLNK(status.st_mode):
            os.symlink(os.readlink(source), copy)
        else:
            copy_file(source, copy, copier)
            os.chmod(copy, status.st_mode & 0o777 | stat.S_IRUSR | stat.S_IWUSR)
    for name, status in entries:
        copy_times(status, f"{target}/{name}")


def copy_file(source: PathLike, target: PathLike, copier: Copier) -> None:
    with forks.held_off(), open(source, "rb", 0) as reader, open(target, "wb", 0) as writer:
        copier.copy(reader.fileno(), writer.fileno())


def copy_times(status: os.stat_result, target: PathLike) -> None:
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns), follow_symlinks=False)
