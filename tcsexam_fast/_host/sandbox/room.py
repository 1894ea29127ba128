"""Keeps one submission from filling the disk that all share.

Above a small quota, a submission may hold no more than is still free. So however many grow at
once, as much stays free as each of them holds. The launcher (csrc/launcher/files.h) applies this
rule to what a program writes, and `Copier` to the copies that the judge makes of its folder.
"""

import os

QUOTA_BYTES = 16 << 20
_ENTRY_BYTES = 4096
_CHUNK_BYTES = 1 << 16


class NoRoom(Exception):
    """The submission would take more than half of the disk's room."""


class Copier:
    """Copies the files of one submission to the disk on which `folder` lies, or raises NoRoom."""

    def __init__(self, folder: os.PathLike[str]) -> None:
        self._folder = folder
        self._held_bytes = 0

    def count_entry(self) -> None:
        """For each name that is made, since an empty file takes room too."""
        self._count(_ENTRY_BYTES)

    def copy(self, reader: int, writer: int) -> None:
        while chunk := memoryview(os.read(reader, _CHUNK_BYTES)):
            self._count(len(chunk))
            while chunk:
                chunk = chunk[os.write(writer, chunk) :]

    def _count(self, num_bytes: int) -> None:
        self._held_bytes += num_bytes
        if self._held_bytes > QUOTA_BYTES and self._held_bytes > free_bytes(self._folder):
            raise NoRoom


def free_bytes(folder: os.PathLike[str]) -> float:
    """Infinite on a file system that does not tell."""
    status = os.statvfs(folder)
    return status.f_bavail * status.f_frsize if status.f_blocks else float("inf")
