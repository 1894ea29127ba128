"""Small images of the host's own programs, saved as Docker and the OCI tools save them."""

import gzip
import hashlib
import io
import json
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

from tcsexam_fast._host.images.saved import _own_architecture

PROGRAMS = ("sh", "bash", "cat", "chmod", "cp", "find", "grep", "ls", "sleep", "true")


def make_root(root, files=()):
    """A root folder with a shell, and these files of text."""
    for program in map(shutil.which, PROGRAMS):
        libraries = re.findall(r"(/\S+) \(0x", subprocess.check_output(["ldd", program], text=True))
        for source, place in [
            (program, f"/bin/{Path(program).name}"),
            *zip(libraries, libraries, strict=True),
        ]:
            (root / place[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, root / place[1:])
    for name, text in dict(files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
        (root / name).chmod(0o755 if text.startswith("#!") else 0o644)
    return root


def layer_of(root):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
        archive.add(root, ".")
    return content.getvalue()


def layer(*entries):
    """Each entry is a name and then bytes, None for a folder, "-> TARGET" or "= HARD LINK"."""
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
        for name, what, *mode in entries:
            info = tarfile.TarInfo(name)
            info.mode, info.mtime = (mode or [0o644 if what else 0o755])[0], 1_700_000_000
            if isinstance(what, str):
                info.type = tarfile.SYMTYPE if what.startswith("->") else tarfile.LNKTYPE
                info.linkname = what.partition(" ")[2]
            elif what is None:
                info.type = tarfile.DIRTYPE
            else:
                info.size = len(what)
            archive.addfile(info, io.BytesIO(what) if isinstance(what, bytes) else None)
    return content.getvalue()


def digest(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def configuration(layers, variables=("PATH=/bin",), architecture=None):
    fields = {"architecture": architecture or _own_architecture(), "os": "linux"}
    fields |= {"config": {"Env": list(variables)}}
    return json.dumps(
        fields | {"rootfs": {"type": "layers", "diff_ids": list(map(digest, layers))}}
    ).encode()


def docker_files(layers, tags=(), **settings):
    """By name, as `docker save` wrote them before version 25."""
    config = configuration(layers, **settings)
    files = {f"{digest(each)[-12:]}/layer.tar": each for each in layers}
    entry = {"Config": f"{digest(config)[7:]}.json", "RepoTags": list(tags) or None}
    entry["Layers"] = [f"{digest(each)[-12:]}/layer.tar" for each in layers]
    return files | {entry["Config"]: config, "manifest.json": json.dumps([entry]).encode()}


def oci_files(layers, tag="latest", compress=gzip.compress, **settings):
    files = {"oci-layout": b'{"imageLayoutVersion": "1.0.0"}'}

    def blob(kind, content):
        files[f"blobs/sha256/{digest(content)[7:]}"] = content
        return {
            "mediaType": f"application/vnd.oci.image.{kind}",
            "digest": digest(content),
            "size": len(content),
        }

    manifest = {
        "schemaVersion": 2,
        "config": blob("config.v1+json", configuration(layers, **settings)),
    }
    manifest["layers"] = [blob("layer.v1.tar+gzip", compress(each)) for each in layers]
    entry = blob("manifest.v1+json", json.dumps(manifest).encode())
    entry["annotations"] = {"org.opencontainers.image.ref.name": tag}
    return files | {"index.json": json.dumps({"schemaVersion": 2, "manifests": [entry]}).encode()}


def save(path, files):
    """As an archive if the name says so, and else as a folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if ".tar" in path.suffixes:
        content = layer(*files.items())
        path.write_bytes(gzip.compress(content, 1) if path.suffix == ".gz" else content)
        return path
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path
