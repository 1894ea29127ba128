"""Pickles a job so that its files go with it. Each `Path`, and each task's folder, is a file."""

import dataclasses
import functools
import io
import os
import pickle
import stat
import tarfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import ray

from tcsexam_fast._base import cache, digests, forks, trees
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._host.local import LocalExecutor

_MAX_INLINE_BYTES = 100_000
_RECENT_FILES = 64


class File(NamedTuple):
    origin: str
    """Its path on the coordinator."""
    content: Any
    """Bytes, or their reference in Ray's object store. A folder is a tar archive."""
    folder_digest: str | None = None


class Sender:
    """Puts a large file or a folder into the object store once, for as long as it is unchanged."""

    def __init__(self) -> None:
        self._stored = functools.lru_cache(_RECENT_FILES)(_stored)
        self._recent_task = functools.lru_cache(_RECENT_FILES)(self._task)

    def pack(self, job: object) -> tuple[bytes, list[File]]:
        files: list[File] = []

        def persistent_id(part: object) -> object:
            if isinstance(part, Task) and part.is_bundled:
                return "task", part.id
            if isinstance(part, Task) and part.has_folder:
                # It may be edited, so it is looked at again every second.
                files.append(self._recent_task(part.folder, int(time.monotonic())))
                return "task", len(files) - 1
            if isinstance(part, Path):
                files.append(self._file(part))
                return "path", len(files) - 1
            return None

        pickler = type("Pickler", (pickle.Pickler,), {"persistent_id": staticmethod(persistent_id)})
        pickler(message := io.BytesIO()).dump(job)
        return message.getvalue(), files

    def _file(self, path: Path) -> File:
        """A folder is a submission, whose build compares it with its digest."""
        now_ns, status = time.time_ns(), path.stat()
        if stat.S_ISDIR(status.st_mode):
            return self._stored(path, None, None)
        stamp = digests.stamp(status, now_ns)
        if stamp is None or status.st_size <= _MAX_INLINE_BYTES:
            return File(str(path), path.read_bytes())
        return self._stored(path, None, stamp)

    def _task(self, folder: Path, _second: int) -> File:
        files = tuple(find_task(folder).files())
        return self._stored(folder, files, digests.of_installed(files))


def _stored(path: Path, trusted_files: Iterable[Path] | None, _stamp: object) -> File:
    if not path.is_dir():
        return File(str(path), ray.put(path.read_bytes()))
    is_trusted, archive = trusted_files is not None, io.BytesIO()
    members = trusted_files or [path / name for name, _ in trees.listed(path)[1:]]
    with tarfile.open(fileobj=archive, mode="w", dereference=is_trusted) as tar:
        for member in members:
            tar.add(member, str(member.relative_to(path)), recursive=False, filter=_as_ours)
    digest = digests.of_values(path.name, digests.of_bytes(archive.getbuffer()))
    return File(str(path), ray.put(archive.getvalue()), digest)


def _as_ours(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    member.mode &= 0o777
    return member


class Receiver:
    """On a node. Folders are unpacked once for all jobs, and files last as long as their job."""

    def __init__(self, host: LocalExecutor, files: list[File]) -> None:
        self._host = host
        self._files = files
        self._origins: dict[str, str] = {}

    def unpack(self, message: bytes) -> Any:
        def persistent_load(key: tuple[str, int | str]) -> object:
            kind, which = key
            address = which if isinstance(which, str) else self._path_of(self._files[which])
            return find_task(address) if kind == "task" else address

        methods = {"persistent_load": staticmethod(persistent_load)}
        return type("Unpickler", (pickle.Unpickler,), methods)(io.BytesIO(message)).load()

    def reply(self, result: object) -> bytes:
        """In its verdicts, each file is called by its path on the coordinator."""

        def reducer_override(part: object) -> Any:
            if not isinstance(part, Verdict):
                return NotImplemented
            fields = {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}
            for here, there in self._origins.items():
                fields["reason"] = fields["reason"].replace(here, there)
            return Verdict, tuple(fields.values())

        methods = {"reducer_override": staticmethod(reducer_override)}
        type("Pickler", (pickle.Pickler,), methods)(message := io.BytesIO()).dump(result)
        return message.getvalue()

    def _path_of(self, file: File) -> Path:
        def content() -> bytes:
            return file.content if isinstance(file.content, bytes) else bytes(ray.get(file.content))

        def extract(draft: Path) -> None:
            (draft / name).mkdir(parents=True)
            with forks.held_off(), tarfile.open(fileobj=io.BytesIO(content())) as tar:
                tar.extraction_filter = lambda member, _: member  # We made it, and follow no link.
                tar.extractall(draft / name)

        parent, name = os.path.split(file.origin)
        if file.folder_digest:
            place = self._host.shared / file.folder_digest
            folder = cache.made_once(place, extract, self._host.stop)
        else:
            folder = self._host.new_folder("file")
            (folder / name).write_bytes(content())
        self._origins[f"{folder}/"] = os.path.join(parent, "")
        return folder / name
