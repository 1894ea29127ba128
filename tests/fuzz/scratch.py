"""Files for the readers that take only a path."""

import atexit
import functools
import os
import shutil
import tempfile
from pathlib import Path


@functools.cache
def scratch_folder():
    folder = Path(tempfile.mkdtemp(prefix="tcsexam-fuzz-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def written(name, content):
    """Each version gets a later time, since tasks are cached by it and the clock is coarse."""
    path = scratch_folder() / name
    path.parent.mkdir(parents=True, exist_ok=True)
    changed_ns = path.stat().st_mtime_ns + 1000 if path.exists() else 0
    path.unlink(missing_ok=True)  # Overwriting would make the file system wait for the disk.
    path.write_bytes(content)
    os.utime(path, ns=(changed_ns, changed_ns))
    return path
