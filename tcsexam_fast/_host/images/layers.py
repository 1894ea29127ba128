"""Lays an image's layers over one another, as the OCI image specification defines it.

tarfile reads the archives. Each entry's folder is resolved as if the image's root were "/", so no
link leads a later entry outside. Everything belongs to the caller, who can always read and remove
it. Devices, pipes and setuid bits mean nothing in the sandbox, and are left out.
"""

import hashlib
import io
import os
import shutil
import sys
import tarfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from tcsexam_fast._base import cache, trees
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import unpacking_reader
from tcsexam_fast._host.sandbox import remove_tree
from tcsexam_fast._native import Cancellation, Cancelled, Rejection

from .saved import DAMAGE, Image, saved_files

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_WHITEOUT = ".wh."
_OPAQUE = ".wh..wh..opq"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_CHUNK_BYTES = 1 << 20


def root_of(image: Image, stop: Cancellation) -> Path:
    """The image's root folder. It is unpacked once, and only if every layer has its digest."""
    if image.digest is None:
        return Path(image.path).resolve()

    def unpack(root: Path) -> None:
        try:
            root.mkdir()
            _unpack(image, root, stop)
        except BaseException:
            remove_tree(root)
            raise

    try:
        return cache.made_once(cache.folder("images") / image.digest[-64:], unpack, stop)
    except (NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(f"the layers of {image.path} do not fit together: {error}") from None
    except OSError as error:
        raise JudgeError(f"cannot unpack {image.path} into the cache: {error}") from None


def _unpack(image: Image, root: Path, stop: Cancellation) -> None:
    with saved_files(image.path) as files:
        for name, digest in image.layers:
            with files.open(name) as file:
                stream = _Hashed(cast(io.BufferedReader, file))
                try:
                    _Layer(root).apply(cast(IO[bytes], stream), stop)
                    found = stream.digest()
                except (*DAMAGE, Rejection, zstd.ZstdError, ValueError) as error:
                    raise files.fault(f"the layer {name}: {error}") from None
            if found != digest:
                raise files.fault(f"the layer {name} does not have its digest")


class _Hashed:
    """Undoes a layer's compression, and hashes what is read."""

    def __init__(self, file: io.BufferedReader) -> None:
        self._read: Callable[[int], bytes] = unpacking_reader(file, "its content")
        if file.peek(len(_ZSTD_MAGIC)).startswith(_ZSTD_MAGIC):
            self._read = zstd.ZstdFile(file).read
        self._hash = hashlib.sha256()

    def read(self, count: int) -> bytes:
        self._hash.update(chunk := self._read(count))
        return chunk

    def digest(self) -> str:
        while self.read(_CHUNK_BYTES):
            pass
        return f"sha256:{self._hash.hexdigest()}"


class _Layer:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._own = {root}
        """What this layer has made. Its whiteouts apply only to the layers below."""

    def apply(self, stream: IO[bytes], stop: Cancellation) -> None:
        with tarfile.open(fileobj=stream, mode="r|", bufsize=_CHUNK_BYTES // 16) as archive:
            for member in archive:
                if stop.cancelled:
                    raise Cancelled("cancelled")
                path = self._place_of(member.name)
                if path.name == _OPAQUE:
                    self._remove_lower_below(path.parent)
                elif path.name.startswith(_WHITEOUT):
                    self._remove_lower(self._place_of(_whited_out(member.name)))
                elif path != self._root:
                    self._add(archive, member, path)

    def _place_of(self, name: str) -> Path:
        """Links are followed up to the last part, which is the entry itself."""
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts:
            raise tarfile.TarError(f"the path {name!r} leads out of the image")
        return trees.within(self._root, "/".join(parts[:-1])).joinpath(*parts[-1:])

    def _add(self, archive: tarfile.TarFile, member: tarfile.TarInfo, path: Path) -> None:
        if path.parent not in self._own:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._own.update(path.parents)
        self._own.add(path)
        if os.path.lexists(path) and not (member.isdir() and _is_folder(path)):
            remove_tree(path)
        if member.isdir():
            path.mkdir(exist_ok=True)
            path.chmod(member.mode & 0o777 | 0o700)
        elif member.issym():
            path.symlink_to(member.linkname)
        elif member.islnk():
            os.link(self._place_of(member.linkname), path, follow_symlinks=False)
        elif member.isfile():
            with path.open("xb") as file:
                shutil.copyfileobj(cast(IO[bytes], archive.extractfile(member)), file, _CHUNK_BYTES)
            path.chmod(member.mode & 0o777 | 0o400)
            with suppress(OverflowError):  # Python compares this time with that in a .pyc file.
                os.utime(path, (member.mtime, member.mtime))

    def _remove_lower(self, path: Path) -> None:
        if path in self._own:
            self._remove_lower_below(path)
        elif os.path.lexists(path):
            remove_tree(path)

    def _remove_lower_below(self, folder: Path) -> None:
        for path in list(folder.iterdir()) if _is_folder(folder) else ():
            self._remove_lower(path)


def _whited_out(name: str) -> str:
    folder, _, last = name.rstrip("/").rpartition("/")
    return f"{folder}/{last.removeprefix(_WHITEOUT)}"


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
