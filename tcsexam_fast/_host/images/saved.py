"""Reads what a saved image says of itself: a `docker save` archive, an OCI layout, a root folder.

An OCI layout may be a folder or an archive, and an archive may be compressed.
"""

import io
import lzma
import os
import platform
import posixpath
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Annotated, Any, TypeVar

import msgspec

from tcsexam_fast._base import cache, digests
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike

Document = TypeVar("Document")

DAMAGE = (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError)

_DOCKER_INDEX = "manifest.json"
_OCI_INDEX = "index.json"
_ARCHIVE_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2")
_NAME_ANNOTATIONS = ("io.containerd.image.name", "org.opencontainers.image.ref.name")
_ARCHITECTURE_OF_MACHINE = {"x86_64": "amd64", "aarch64": "arm64"}
_MAX_DOCUMENT_BYTES = 16 << 20

_Digest = Annotated[str, msgspec.Meta(pattern="^sha256:[0-9a-f]{64}$")]


class Image(msgspec.Struct, frozen=True):
    path: str
    digest: str | None = None
    """Of its configuration: what Docker calls its id. A root folder has none."""
    names: tuple[str, ...] = ()
    """Its tags, and the digests under which a registry knows it."""
    variables: tuple[str, ...] = ()
    layers: tuple[tuple[str, str], ...] = ()
    """The lowest first: each one's file, and the digest of its unpacked archive."""


class _DockerEntry(msgspec.Struct, rename="pascal"):
    config: str
    layers: list[str]
    repo_tags: list[str] | None = None


class _Descriptor(msgspec.Struct):
    digest: _Digest
    annotations: dict[str, str] = msgspec.field(default_factory=dict)
    platform: dict[str, Any] = msgspec.field(default_factory=dict)

    @property
    def file(self) -> str:
        return f"blobs/{self.digest.replace(':', '/')}"


class _Manifest(msgspec.Struct):
    """Of one image, or an index of further manifests."""

    manifests: list[_Descriptor] | None = None
    config: _Descriptor | None = None
    layers: list[_Descriptor] = msgspec.field(default_factory=list)


class _Defaults(msgspec.Struct, rename="pascal"):
    env: list[str] | None = None


class _RootFs(msgspec.Struct):
    diff_ids: list[_Digest] | None = None


class _Config(msgspec.Struct):
    rootfs: _RootFs
    architecture: str = ""
    config: _Defaults | None = None


class SavedFiles:
    """The files of an archive or of a folder, by name."""

    def __init__(self, path: str, archive: tarfile.TarFile | None) -> None:
        self.path = path
        self._archive = archive
        self._members = {posixpath.normpath(each.name): each for each in archive or ()}

    def __contains__(self, name: str) -> bool:
        if self._archive is None:
            return os.path.isfile(os.path.join(self.path, name))
        return posixpath.normpath(name) in self._members

    def open(self, name: str) -> IO[bytes]:
        try:
            if self._archive is None:
                return open(os.path.join(self.path, name), "rb")
            return (
                self._archive.extractfile(self._members[posixpath.normpath(name)]) or io.BytesIO()
            )
        except (FileNotFoundError, KeyError):
            raise self.fault(f"it lacks {name}") from None

    def document(self, name: str, kind: type[Document]) -> tuple[Document, str]:
        """With its digest."""
        with self.open(name) as file:
            content = file.read(_MAX_DOCUMENT_BYTES)
        sha256 = digests.of_bytes(content)
        if name.startswith("blobs/sha256/") and not name.endswith(sha256):
            raise self.fault(f"{name} does not have that digest")
        try:
            return msgspec.json.decode(content, type=kind), f"sha256:{sha256}"
        except msgspec.DecodeError as error:
            raise self.fault(f"{name}: {error}") from None

    def fault(self, cause: object) -> InputError:
        return _damaged(self.path, cause)


@contextmanager
def saved_files(path: str) -> Iterator[SavedFiles]:
    with ExitStack() as held:
        try:
            archive = None if os.path.isdir(path) else held.enter_context(tarfile.open(path))
        except tarfile.ReadError:
            raise InputError(f"{path} is no saved image: it is no tar archive") from None
        except OSError as error:
            raise InputError(f"cannot read the image {path}: {error.strerror}") from None
        except DAMAGE as error:
            raise _damaged(path, error) from None
        try:
            files = SavedFiles(path, archive)
        except (*DAMAGE, OSError) as error:
            raise _damaged(path, error) from None
        yield files


def is_image(path: Path) -> bool:
    """By its name or its top folder, for telling images from the notes that lie beside them."""
    if path.is_dir():
        return any((path / name).exists() for name in (_OCI_INDEX, _DOCKER_INDEX)) or _is_root(path)
    return path.name.lower().endswith(_ARCHIVE_SUFFIXES)


def read_images(given: PathLike) -> tuple[Image, ...]:
    """All that are saved at one path. Raises InputError if a part of one is missing."""
    path = os.path.abspath(given)
    if os.path.isdir(path):
        return (Image(path),) if _is_root(Path(path)) else _read(path)
    # To list a compressed archive is to read all of it.
    key = digests.of_values("images", path, digests.of_installed([path]))
    if not (images := cache.get(tuple[Image, ...], [key]).get(key)):
        images = _read(path)
        cache.put({key: images})
    return images


def _is_root(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in ("bin", "usr"))


def _read(path: str) -> tuple[Image, ...]:
    with saved_files(path) as files:
        if _DOCKER_INDEX not in files and _OCI_INDEX not in files:
            raise InputError(
                f"{path} is cut short, or is no saved image: it has no {_DOCKER_INDEX} and no "
                f"{_OCI_INDEX}, and is no root folder with bin or usr"
            )
        found: list[Image] = []
        if _OCI_INDEX in files:
            found += _oci_images(files, files.document(_OCI_INDEX, _Manifest)[0], ())
        if _DOCKER_INDEX in files:
            for entry in files.document(_DOCKER_INDEX, list[_DockerEntry])[0]:
                found.append(
                    _image(files, entry.config, entry.layers, tuple(entry.repo_tags or ()))
                )
    if not found:
        raise InputError(f"{path} holds no image for {_own_architecture()}")
    by_digest: dict[str | None, Image] = {}
    for image in found:
        earlier = by_digest.get(image.digest, image).names
        names = tuple(dict.fromkeys(earlier + image.names))
        by_digest[image.digest] = msgspec.structs.replace(image, names=names)
    return tuple(by_digest.values())


def _oci_images(files: SavedFiles, index: _Manifest, names: tuple[str, ...]) -> Iterator[Image]:
    """An index also lists other processors' images and attestations, whose files may be absent."""
    for entry in index.manifests or ():
        if entry.platform.get("architecture") not in (None, _own_architecture()):
            continue
        tags = (entry.annotations[key] for key in _NAME_ANNOTATIONS if key in entry.annotations)
        own_names = (*names, *tags, entry.digest)
        manifest, _ = files.document(entry.file, _Manifest)
        if manifest.config is None:
            yield from _oci_images(files, manifest, own_names)
        else:
            layers = [layer.file for layer in manifest.layers]
            yield _image(files, manifest.config.file, layers, own_names)


def _image(files: SavedFiles, config_file: str, layers: list[str], names: tuple[str, ...]) -> Image:
    config, digest = files.document(config_file, _Config)
    if config.architecture not in ("", _own_architecture()):
        raise InputError(
            f"the image {files.path} is for {config.architecture}, and this host is "
            f"{_own_architecture()}"
        )
    unpacked = config.rootfs.diff_ids or []
    if len(unpacked) != len(layers):
        raise files.fault(f"it lists {len(layers)} layer(s), and its configuration {len(unpacked)}")
    if missing := [name for name in layers if name not in files]:
        raise files.fault(f"it lacks the layer {missing[0]}")
    variables = tuple((config.config and config.config.env) or ())
    return Image(files.path, digest, names, variables, tuple(zip(layers, unpacked, strict=True)))


def _own_architecture() -> str:
    return _ARCHITECTURE_OF_MACHINE.get(platform.machine(), platform.machine())


def _damaged(path: str, cause: object) -> InputError:
    return InputError(f"the image {path} is damaged or cut short: {cause}; save it again")
