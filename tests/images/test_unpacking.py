"""Reading and unpacking saved images, beside umoci."""

import os
import random
import stat
import subprocess
import sys

import pytest

from tcsexam_fast import Cancellation, InputError
from tcsexam_fast._host.images import read_images, root_of
from tests.images import kit
from tests.images.kit import layer

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LOWER = layer(
    ("etc/gone", b"1"),
    ("etc/kept", b"2"),
    ("opaque/old", b"3"),
    ("opaque/deep/old", b"4"),
    ("usr/bin/tool", b"5", 0o4755),
    ("bin", "-> usr/bin"),
    ("was-a-folder/file", b"6"),
)
UPPER = layer(
    ("etc/.wh.gone", b""),
    ("opaque/deep/new", b"7", 0o600),
    ("opaque/.wh..wh..opq", b""),
    ("bin/twin", "= usr/bin/tool"),
    ("was-a-folder", b"8"),
)
BOTH = {
    "bin": "usr/bin",
    "etc/kept": (b"2", 0o644),
    "opaque/deep/new": (b"7", 0o600),
    "usr/bin/tool": (b"5", 0o755),
    "usr/bin/twin": (b"5", 0o755),
    "was-a-folder": (b"8", 0o644),
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TCSEXAM_CACHE", str(tmp_path / "cache"))


def unpacked(path):
    (image,) = read_images(path)
    return root_of(image, Cancellation())


def contents(root):
    found = {}
    for folder, folders, files in os.walk(root):
        for path in (root / folder / name for name in folders + files):
            name = str(path.relative_to(root))
            if path.is_symlink():
                found[name] = os.readlink(path)
            elif path.is_file():
                found[name] = path.read_bytes(), stat.S_IMODE(path.stat().st_mode)
    return found


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("docker.tar", kit.docker_files([LOWER, UPPER])),
        ("docker.tar.gz", kit.docker_files([LOWER, UPPER])),
        ("oci", kit.oci_files([LOWER, UPPER])),
        ("oci.tar", kit.oci_files([LOWER, UPPER], compress=zstd.compress)),
        (
            "both.tar",
            kit.oci_files([LOWER, UPPER], compress=bytes) | kit.docker_files([LOWER, UPPER]),
        ),
    ],
)
def test_every_form_gives_the_same_root_once(tmp_path, name, files):
    root = unpacked(kit.save(tmp_path / name, files))
    assert contents(root) == BOTH
    assert root.name == kit.digest(kit.configuration([LOWER, UPPER]))[7:]
    (root / "seen").touch()
    assert (unpacked(kit.save(tmp_path / "again", kit.oci_files([LOWER, UPPER]))) / "seen").exists()


@pytest.mark.parametrize("link", ["{outside}", "../../../../../../..{outside}"])
def test_no_link_leads_an_entry_outside(tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    (outside / "sentinel").write_text("safe")
    lower = layer(
        ("door", "-> " + link.format(outside=outside)), ("file", f"-> {outside}/sentinel")
    )
    upper = layer(
        ("door/new", b"1"), ("door/.wh.sentinel", b""), ("door/.wh..wh..opq", b""), ("file", b"2")
    )
    root = unpacked(kit.save(tmp_path / "image.tar", kit.docker_files([lower, upper])))
    assert {path.name: path.read_text() for path in outside.iterdir()} == {"sentinel": "safe"}
    assert (root / str(outside)[1:] / "new").read_bytes() == b"1"


@pytest.mark.parametrize("entry", [("../up", b"1"), ("twin", "= ../../outside"), ("a/.wh...", b"")])
def test_a_path_that_leads_out_is_refused(tmp_path, entry):
    with pytest.raises(InputError, match="leads out of the image"):
        unpacked(kit.save(tmp_path / "image.tar", kit.docker_files([layer(entry)])))
    assert not [path for path in (tmp_path / "cache/images").iterdir() if path.is_dir()]


def test_an_archive_that_is_cut_anywhere_is_named(tmp_path):
    for name in ("image.tar", "image.tar.gz"):
        whole = kit.save(tmp_path / name, kit.docker_files([LOWER, UPPER])).read_bytes()
        end = len(whole.rstrip(b"\0")) - 200
        for size in range(0, end, end // 40):
            (cut := tmp_path / f"{size}-{name}").write_bytes(whole[:size])
            with pytest.raises(InputError, match=rf"{size}-image.*(cut short|no tar archive)"):
                unpacked(cut)


def test_missing_and_changed_parts_are_named(tmp_path):
    files = kit.oci_files([LOWER, UPPER], compress=bytes)
    name = f"blobs/sha256/{kit.digest(UPPER)[7:]}"
    for number, (saved, message) in enumerate(
        [
            ({key: each for key, each in files.items() if key != name}, f"lacks the layer {name}"),
            (files | {name: layer(("other", b"1"))}, "does not have its digest"),
            (files | {name: UPPER[:700]}, f"the layer {name}"),
            (files | {"index.json": b"{"}, "index.json"),
            (kit.oci_files([LOWER], architecture="s390x"), "is for s390x"),
            ({"notes.txt": b""}, "no saved image"),
        ]
    ):
        with pytest.raises(InputError, match=message):
            unpacked(kit.save(tmp_path / str(number), saved))


def random_layer(rng, earlier):
    """As a builder writes it: each folder before its content, and no name twice."""
    entries = []

    def fill(folder, depth):
        if folder and earlier and rng.random() < 0.2:
            entries.append((f"{folder}.wh..wh..opq", b""))
        for name in rng.sample("abcd", rng.randint(1, 3)):
            kind, path = rng.choice("ffdddlw"), folder + name
            if kind == "d" and depth < 3:
                entries.append((path, None))
                fill(f"{path}/", depth + 1)
            elif kind == "w" and earlier:
                entries.append((f"{folder}.wh.{name}", b""))
            elif kind == "l":
                entries.append((path, f"-> {rng.choice(['/', '../', ''])}{rng.choice('xyz')}"))
            else:
                entries.append((path, rng.randbytes(3), rng.choice([0o644, 0o755, 0o600, 0o444])))

    fill("", 0)
    return layer(*entries)


def test_random_layers_unpack_as_under_umoci(tmp_path, need_program):
    for seed in range(60):
        rng = random.Random(seed)
        layers = [random_layer(rng, position) for position in range(4)]
        saved = kit.save(tmp_path / f"image{seed}", kit.oci_files(layers))
        theirs = tmp_path / f"umoci{seed}"
        command = [need_program("umoci"), "raw", "unpack", "--rootless", "--image", saved, theirs]
        subprocess.run(command, check=True, capture_output=True)
        assert contents(unpacked(saved)) == contents(theirs), seed
