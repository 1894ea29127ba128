"""Cached programs and precompiled headers make a build faster, and change nothing else."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tcsexam_fast import grade_many
from tcsexam_fast._base import cache as the_cache
from tcsexam_fast._base import digests, forks
from tcsexam_fast._host.sandbox import Sandbox
from tcsexam_fast._solver import precompiled
from tcsexam_fast._solver.compiler import Compiler
from tcsexam_fast._solver.precompiled import leading_headers
from tests.sandbox.kit import protection_for
from tests.toy import Toy

MAIN = 'extern "C" int printf(const char*, ...);\nint main() {{ printf("%d", int({})); }}\n'
LINE = ["/usr/bin/g++", "-O2", "-o", "solver", "solver.cpp"]


def source(value, start="#include <array>\n"):
    """The smallest header that is worth precompiling keeps these tests quick."""
    return (start + MAIN.format(value)).encode()


def values(toy, *sources, **options):
    toy.anchors(a={"B": 20, "K": 10})
    gradings = grade_many(toy.task, sources, instances=toy.instances, jobs=1, **options)
    return [grading.records[0].value or grading.records[0].status for grading in gradings]


def watch_builds(patch):
    builds, run = [], Sandbox.run

    def watched(sandbox, job):
        if job.keep_app:
            marks = {"-xc++-header": "header", "-include": "quick"}
            builds.append(next((marks[word] for word in job.argv if word in marks), "plain"))
        return run(sandbox, job)

    patch.setattr(Sandbox, "run", watched)
    patch.setattr(precompiled, "MIN_USERS", 2)
    return builds


@pytest.fixture
def builds(monkeypatch):
    """How each build of the test was made."""
    return watch_builds(monkeypatch)


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("filled"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TCSEXAM_CACHE", str(toy.root / "cache"))
        builds = watch_builds(patch)
        assert values(toy, source(11), source(12), source(11)) == [11, 12, 11]
    assert builds == ["header", "quick", "quick"]
    return toy.root / "cache"


@pytest.fixture
def cache(filled, toy):
    """Holds <array> and the programs 11 and 12. A copy keeps the files' times."""
    return shutil.copytree(filled, toy.root / "cache")


def test_a_program_is_built_once_for_each_content_and_command(toy, cache, builds):
    assert values(toy, source(12), toy.write("s.cc", source(11).decode())) == [12, 11]
    assert builds == []
    command = ["g++", "-O0", "-Dint(x)=13", "-o", "solver", "{sources}"]
    toy.rules(build={"method": "command", "command": command})
    assert values(toy, source(12)) == [13]


def test_a_header_is_used_only_where_it_changes_nothing(toy, cache, builds):
    checked = "#ifdef _GLIBCXX_ASSERTIONS\n#define V 15\n#else\n#define V 14\n#endif\n"
    sources = [
        source("V", f"#define _GLIBCXX_DEBUG\n#include <array>\n{checked}"),
        source("std::array{16}[0]", "// \\\n#include <array>\n"),
        source("array", "// <array>\nnamespace std {}\nusing namespace std;\nint array = 17;\n"),
    ]
    assert values(toy, *sources) == [15, "build_failed", 17]
    assert builds == ["plain"] * 3


@pytest.mark.parametrize("mode", ["namespaces", "landlock"])
def test_the_program_is_the_plain_compilers_own(toy, cache, builds, mode, monkeypatch):
    protection_for(mode)
    monkeypatch.setenv("TCSEXAM_SANDBOX", mode)
    text = source("std::array{__LINE__, __COUNTER__}[0] + 20", "/* a */\n#include <array> // b\n")
    kept = []
    monkeypatch.setattr(the_cache, "put", lambda entries: kept.extend(entries.values()))
    assert values(toy, text) == [24] and builds == ["quick"]
    toy.write("solver.cpp", text.decode())
    subprocess.run([*LINE, "-std=c++20", "-pthread"], cwd=toy.root, check=True)
    assert [each.program for each in kept if hasattr(each, "program")] == [
        (toy.root / "solver").read_bytes()
    ]


def test_only_the_plain_command_fails_a_source(toy, cache, builds):
    toy.anchors()
    (grading,) = grade_many(toy.task, [source("x")], instances=toy.instances)
    assert builds == ["quick", "plain"]
    assert "solver.cpp:3:" in grading.feedback and str(cache) not in grading.build_log


def test_damage_to_the_cache_costs_only_time(toy, cache, builds):
    for path in filter(Path.is_file, (cache / "values").rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\x7fELF", b"\x7fELG"))
    (header,) = (cache / "precompiled-headers").glob("*/headers.h")
    for path in (header, header.with_suffix(".h.gch")):
        status = path.stat()
        path.write_bytes(b"?" * status.st_size)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert values(toy, source(11)) == [11]
    assert builds == ["quick", "plain"] and not header.exists()


def test_a_solver_cannot_change_the_cache(toy, cache):
    (header,) = (cache / "precompiled-headers").glob("*/headers.h")
    before = header.read_bytes()
    attempt = f"echo '#error' >> {header}; rm -r {cache}/values"
    toy.write("folder/build.sh", f"{attempt}; cp run solver; chmod +x solver")
    toy.write("folder/run", f"#!/bin/sh\n{attempt}; echo 10")
    assert values(toy, toy.root / "folder", relocate=True) == [10]
    assert header.read_bytes() == before and (cache / "values").is_dir()


def test_callers_with_one_source_each_get_a_header_but_never_wait_for_one(toy, builds, filled):
    assert values(toy, source(11)) == [11]
    (entry,) = (filled / "precompiled-headers").glob("[!.]*")
    lock = toy.write(f"cache/precompiled-headers/.{entry.name}.lock", "")
    with forks.locked(lock):
        assert values(toy, source(12)) == [12]
    assert values(toy, source(13)) == [13]
    assert builds == ["plain", "plain", "header", "quick"]


def test_a_cache_that_cannot_be_written_is_done_without(toy, builds, monkeypatch):
    monkeypatch.setenv("TCSEXAM_CACHE", str(toy.write("file", "") / "cache"))
    assert values(toy, source(11), source(12)) == [11, 12]


def test_old_headers_make_room(toy, cache, builds, monkeypatch):
    monkeypatch.setattr(precompiled, "MAX_BYTES", 1 << 20)
    (old,) = (cache / "precompiled-headers").glob("[!.]*")
    start = "#include <span>\n"
    assert values(toy, source(13, start), source(14, start)) == [13, 14]
    assert builds == ["header", "quick", "quick"] and not old.exists()


def test_a_program_follows_its_headers(toy, cache, builds, monkeypatch):
    of_installed = digests.of_installed

    def with_a_changed_header(paths):
        paths = list(paths)
        return of_installed(paths) + "*" * any(str(path).endswith("/array") for path in paths)

    monkeypatch.setattr(digests, "of_installed", with_a_changed_header)
    assert values(toy, source(11)) == [11]
    assert builds == ["plain"]


def test_a_source_that_reads_the_clock_is_not_kept(toy, builds):
    for _ in range(2):
        assert values(toy, source("sizeof __TIME__ + 10", "")) == [19]
    assert builds == ["plain"] * 2


def test_compilers_are_told_apart(need_program):
    need_program("g++")

    def compiler(*flags):
        return Compiler.of_command([*LINE, *flags], "solver.cpp", "solver")

    assert compiler().identity == compiler("-static").identity != compiler("-DX").identity
    for flags in (["-I."], ["-include", "x.h"], ["other.cpp"], ["@flags"], ["-std=none"]):
        assert compiler(*flags) is None


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        (
            b"\xef\xbb\xbf// a\r\n/*\n*/ # include<map> //\r\n#include <cstdio>\n#include <set>\n",
            "map set",
        ),
        (b"#include <map>\n#include <bits/stdc++.h>\n#include <set>\n", "bits/stdc++.h"),
        (b"#include <map>\n#define int long\n#include <set>\n", "map"),
        (b"#include <map>\n#include <unistd.h>\n#include <set>\n", "map"),
        (b"#include <map>\nusing namespace std;\n#include <set>\n", "map"),
        (b'#pragma GCC optimize("O3")\n#include <map>\n', ""),
        (b"#if 0\n#include <map>\n#endif\n", ""),
        (b"/*\n#include <map>\n*/\n", ""),
        (b"/* *\\\n/\n#define A\n/* */\n#include <map>\n", ""),
        (b"// \\ \n#include <map>\n", ""),
        (b"// ??/\n#include <map>\n", ""),
        (b"// a\r#define A\n#include <map>\n", ""),
        (b"#include <map> \\\nx\n", ""),
        (b'#include "map"\n', ""),
        (b"#include_next <map>\n", ""),
        (b"/*" * 100_000, ""),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_leading_headers(text, headers):
    assert leading_headers(text) == set(headers.split())
