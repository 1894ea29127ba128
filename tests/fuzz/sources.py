"""What a solver comes wrapped in or leaves behind: replies, archives, includes and build logs."""

import gzip
import io
import shutil
import tarfile
import zipfile

from tcsexam_fast import Cancellation, InputError
from tcsexam_fast._server import uploads
from tcsexam_fast._server.faults import Fault
from tcsexam_fast._solver.compiler_errors import first_errors
from tcsexam_fast._solver.precompiled import leading_headers
from tcsexam_fast._tracks import replies
from tests.fuzz.scratch import scratch_folder
from tests.fuzz.target import Target

_PROGRAM = b"// a\n#include <cstdio>\n/* b */ #include <vector> // c\nint main() {}\n"
_REPLIES = [
    b"<think>```a```</think>So: ```c++20\n" + _PROGRAM + b"```\n~~~sh\nmake\n~~~\n",
    b"<answer>\n  ````solver.py\n  print(1)\n  ```lean\n  ```\n  ````\n```[1,\n2]```</answer>",
    b"```lean\n-- END OF FIXED PART\n```\r\n``` 1 2 ```",
]
_LOG = b"a.cpp:1: required from here\n/b.h:2: error: no\n  2 | c\n    | ^\nd: warning: e\n"
_FILES = {"a/build.sh": b"true\n", "a/b/" + "c" * 120: _PROGRAM}


def read_reply(content):
    reply = content.decode(errors="replace")
    found = [replies.lean_file_in(reply), *replies.data_in(reply, 2)]
    found.append(replies.program_in(reply, None).text)
    assert all(len(each) <= len(reply) + 1 for each in found)
    return reply not in found


def read_includes(content):
    names = leading_headers(content)
    assert all(f"<{name}>".encode() in content for name in names)
    return bool(names)


def read_log(content):
    errors = first_errors(content.decode(errors="replace"))
    assert len(errors) < 15_000
    return "error: " in errors


def _tar(form):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", format=form) as archive:
        for name, content in _FILES.items():
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(content), 1.5
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue().rstrip(b"\0").ljust(archive.offset - 1024, b"\0")


def _zip(method):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in ({"a/": b""} | _FILES).items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return stream.getvalue()


def _bodies():
    tars = [_tar(tarfile.GNU_FORMAT), _tar(tarfile.PAX_FORMAT)]
    zips = [_zip(zipfile.ZIP_STORED), _zip(zipfile.ZIP_DEFLATED)]
    for body in (*tars, *zips, gzip.compress(tars[0], mtime=0), _PROGRAM, b"#!/bin/sh\n"):
        yield (body,)


def store_upload(body):
    place = scratch_folder() / "upload"
    place.mkdir()
    try:
        stored = uploads.store(body, None, place, 1 << 16, Cancellation())
        assert stored.exists() and stored.resolve().is_relative_to(place.resolve())
        assert not any(path.is_symlink() for path in place.rglob("*"))
    except (InputError, Fault):
        return False
    finally:
        shutil.rmtree(place)
    return True


TARGETS = [
    Target("reply", lambda: zip(_REPLIES), read_reply),
    Target("includes", lambda: [(_PROGRAM,)], read_includes),
    Target("log", lambda: [(_LOG,)], read_log),
    Target("upload", _bodies, store_upload),
]
