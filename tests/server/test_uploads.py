"""Solvers that come as archives."""

import gzip
import io
import stat
import tarfile
import zipfile

import pytest

from tests.server.kit import ECHO, MAX_BODY_BYTES, error

FILES = {"build.sh": b"cp src/echo solver", "src/echo": ECHO}
TOO_MUCH = bytes(8 * MAX_BODY_BYTES + 1)


def tar(files, mode="w", **fields):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            for field, value in ({"size": len(content), "mode": 0o755} | fields).items():
                setattr(entry, field, value)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def zipped(files, mode=stat.S_IFREG | 0o755, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = mode << 16
            archive.writestr(entry, content, method)
    return buffer.getvalue()


def below(folder):
    return {f"{folder}/{name}": content for name, content in FILES.items()}


def refusal(server, body, status=422, code="bad_request"):
    folders = server.site.state / "jobs"
    before = set(folders.iterdir())
    message = error(server.ann.offer(body), status, code)
    assert set(folders.iterdir()) <= before
    return message


@pytest.mark.parametrize(
    "make",
    [
        lambda: tar(below("."), "w:gz"),
        lambda: zipped(below("my sölver") | {"__MACOSX/._build.sh": b""}),
        lambda: gzip.compress(ECHO),
    ],
    ids=["tar", "zip of a folder", "one packed file"],
)
def test_an_archive_is_built_and_graded(server, make):
    assert server.bob.graded(make())["reward"] == 1


@pytest.mark.parametrize("make", [tar, zipped])
def test_paths_that_lead_out_are_refused(server, make):
    sentinel = server.site.root / "sentinel"
    for name in (str(sentinel), "../../../../sentinel", "a/../../../../../sentinel", "..\\x"):
        assert "could lead out" in refusal(server, make(FILES | {name: b"x"}))
    assert not sentinel.exists()


@pytest.mark.parametrize("kind", ["SYMTYPE", "LNKTYPE", "FIFOTYPE", "CHRTYPE"])
def test_links_and_special_files_are_refused(server, kind):
    body = tar({"solver": b""}, type=getattr(tarfile, kind), linkname=str(server.site.tokens))
    assert "a link or a special file" in refusal(server, body)


def test_a_link_in_a_zip_is_refused(server):
    assert "a link" in refusal(server, zipped({"solver": b"build.sh"}, stat.S_IFLNK | 0o777))


@pytest.mark.parametrize(
    "make",
    [
        lambda: tar({"big": TOO_MUCH}, "w:gz"),
        lambda: zipped({"big": TOO_MUCH}),
        lambda: zipped({f"part{n}": TOO_MUCH[:MAX_BODY_BYTES] for n in range(9)}),
        lambda: zipped({"a": b"PK\x01\x02" * 10_001}, method=zipfile.ZIP_STORED),
    ],
    ids=["tar", "zip", "in sum", "entries"],
)
def test_huge_contents_are_refused(server, make):
    refusal(server, make(), 413, "too_large")


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: b" \n", "empty"),
        (lambda: b"7z\xbc\xaf\x27\x1c\0\4", "no UTF-8 source"),
        (lambda: tar(FILES, "w:gz")[:-20], "damaged"),
        (lambda: tar(FILES)[:1100], "damaged"),
        (lambda: zipped(FILES)[:-10], "damaged"),
        (lambda: zipped(FILES, method=zipfile.ZIP_BZIP2), "stored or deflated"),
        (lambda: tar({"a": b"", "./a": b""}), "twice"),
        (lambda: tar({"a": b"", "a/b": b""}), "needs a folder"),
        (lambda: tar({"a/" * 65 + "b": b""}), "64 levels"),
        (lambda: tar({"a\nb": b""}), "not printable"),
    ],
)
def test_a_broken_upload_is_told_why(server, make, named):
    assert named in refusal(server, make())


def test_a_form_is_refused_and_not_graded_as_source(server):
    response = server.ann.post("/v1/jobs?task=toy", files={"file": ECHO})
    assert "not a form" in error(response, 422, "bad_request")
