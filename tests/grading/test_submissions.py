"""The kinds of submission, their builds, and what they must not reach."""

import os
import sys

import pytest

from tcsexam_fast import InputError

ECHO_CPP = '#include <cstdio>\nint main() { int n; std::scanf("%d", &n); std::printf("%d", n); }'
MAKE_SOLVER = "printf '#!/bin/sh\\nexec cat\\n' > solver; chmod +x solver"


@pytest.fixture(autouse=True)
def _anchors(toy):
    toy.anchors()


def values(grading):
    assert all(record.status == "ok" for record in grading.records), grading
    return [record.value for record in grading.records]


def assert_build_failed(grading, reason):
    assert {record.status for record in grading.records} == {"build_failed"}
    assert reason in grading.records[0].reason
    assert (grading.baseline_score, grading.reward) == (0, 0)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("my solver é.cpp", ECHO_CPP),
        ("s.py", "import numpy\nprint(input())"),
        ("s", "#!/bin/sh\ncat"),
    ],
)
def test_single_files(toy, name, content):
    assert values(toy.grade(toy.write(name, content))) == [10, 20]


def test_a_compiled_program(toy, need_program):
    assert values(toy.grade(need_program("cat"))) == [10, 20]


@pytest.mark.parametrize(("name", "said"), [("s.cpp", "error"), ("s.py", "SyntaxError")])
def test_a_source_that_does_not_compile(toy, name, said):
    grading = toy.grade(toy.write(name, "not ( code"))
    assert_build_failed(grading, "exited with code 1")
    assert said in grading.build_log


@pytest.mark.parametrize("name", ["missing", "hidden/a.in"])
def test_no_solver_is_the_callers_error(toy, name):
    with pytest.raises(InputError, match=r"no submission|no solver"):
        toy.grade(toy.root / name)


def test_an_empty_path_is_not_the_working_folder(toy):
    with pytest.raises(InputError, match="is empty"):
        toy.grade("")


@pytest.mark.parametrize("mode", ["namespaces", "landlock"])
def test_a_tree_that_assumes_app(toy, monkeypatch, mode):
    monkeypatch.setenv("TCSEXAM_SANDBOX", mode)
    toy.write("app/main.py", "print(input())")
    script = (
        "cd /app && printf '#!/bin/sh\\nexec python3 /app/main.py\\n' > solver; chmod +x solver"
    )
    toy.write("app/build.sh", script)
    if mode == "landlock":
        with pytest.raises(InputError, match="--relocate"):
            toy.grade(toy.root / "app")
    grading = toy.grade(toy.root / "app", relocate=mode == "landlock")
    assert values(grading) == [10, 20] and grading.protection.mode == mode
    assert sorted(os.listdir(toy.root / "app")) == ["build.sh", "main.py"]


def test_without_a_sandbox_the_run_says_so(toy):
    toy.write("app/build.sh", MAKE_SOLVER)
    grading = toy.grade(toy.root / "app", no_sandbox=True)
    assert values(grading) == [10, 20]
    assert grading.protection.mode == "none" and "there is no sandbox" in grading.unofficial


def test_a_failed_script_that_leaves_a_solver_is_warned_about(toy):
    toy.write("app/build.sh", f"{MAKE_SOLVER}; echo oops; exit 4")
    grading = toy.grade(toy.root / "app")
    assert values(grading) == [10, 20] and "oops" in grading.build_log
    assert any("exited with code 4 but left" in warning for warning in grading.warnings)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("build.sh", "true", "left no executable"),
        ("build.sh", "echo > solver", "left no executable"),
        ("build.sh", "mkdir solver", "left no executable"),
        ("build.sh", "no-such-compiler", "exited with code 127"),
        ("other.sh", MAKE_SOLVER, "has no build.sh"),
    ],
)
def test_failed_builds(toy, name, content, reason):
    toy.write(f"app/{name}", content)
    assert_build_failed(toy.grade(toy.root / "app"), reason)


def test_a_build_has_a_time_limit(toy):
    toy.rules(build={"limit_s": 0.3})
    toy.write("app/build.sh", f"{MAKE_SOLVER}; sleep 30")
    assert_build_failed(toy.grade(toy.root / "app"), "more than 0.3 s")


def test_a_pipe_in_the_tree_fails_the_build(toy):
    toy.write("app/build.sh", MAKE_SOLVER)
    os.mkfifo(toy.root / "app" / "pipe")
    assert_build_failed(toy.grade(toy.root / "app"), "pipe is not a file")


def test_a_build_cannot_turn_its_zero_into_a_fault_of_the_judge(toy):
    toy.write("app/build.sh", f"{MAKE_SOLVER}; mkdir d; touch d/f; chmod 0 d .")
    assert toy.grade(toy.root / "app").baseline_score is not None
    toy.write("app/build.sh", "ln -s /nowhere solver")
    assert toy.grade(toy.root / "app").baseline_score == 0


def test_make_sees_the_modification_times_and_must_succeed(toy, need_program):
    need_program("make")
    toy.rules(build={"method": "make"})
    toy.write("app/Makefile", "solver: source\n\tfalse\n")
    toy.write("app/solver", "#!/bin/sh\ncat").chmod(0o755)
    os.utime(toy.write("app/source", ""), (1, 1))
    assert values(toy.grade(toy.root / "app")) == [10, 20]
    os.utime(toy.root / "app" / "solver", (0, 0))
    assert_build_failed(toy.grade(toy.root / "app"), "exited with code 2")


def test_a_fixed_compiler_line(toy):
    toy.rules(build={"method": "command", "command": ["g++", "-o", "solver", "{sources}"]})
    toy.write("app/notes.txt", "")
    assert_build_failed(toy.grade(toy.root / "app"), "no .cpp or .cc file")
    toy.write("app/-main.cc", ECHO_CPP)
    assert values(toy.grade(toy.root / "app")) == [10, 20]


def test_a_missing_tool_is_the_hosts_fault(toy):
    toy.rules(build={"needs": ["no-such-compiler"]})
    toy.write("app/build.sh", MAKE_SOLVER)
    grading = toy.grade(toy.root / "app")
    assert {record.status for record in grading.records} == {"judge_failed"}
    assert "no-such-compiler" in grading.records[0].reason
    assert (grading.baseline_score, grading.reward) == (None, None)


@pytest.mark.parametrize("mode", ["namespaces", "landlock"])
def test_neither_build_nor_run_reaches_hidden_data(toy, monkeypatch, mode):
    monkeypatch.setenv("TCSEXAM_SANDBOX", mode)
    monkeypatch.setenv("SECRET_SEED", "stolen")
    secrets = [
        toy.instances / "b.in",
        toy.instances / "reference.json",
        toy.root / "run/run.sqlite",
    ]
    spy = "; ".join(f"cat {path} >/dev/null 2>&1 && echo stolen >&2" for path in secrets)
    spy += "; echo $SECRET_SEED >&2"
    toy.write("app/build.sh", f"{spy}; mv spy solver; chmod +x solver")
    toy.write("app/spy", f"#!/bin/sh\n{spy}; [ -e mark ] && echo stolen >&2; touch mark; cat")
    (toy.root / "app" / "link").symlink_to(secrets[0])
    grading = toy.grade(toy.root / "app", relocate=True, jobs=1, out=toy.root / "run")
    assert values(grading) == [10, 20]
    assert "stolen" not in grading.build_log + "".join(r.stderr for r in grading.records)


def test_hidden_data_within_reach_is_refused(toy):
    toy.write("build.sh", MAKE_SOLVER)
    with pytest.raises(InputError, match="inside the submission"):
        toy.grade(toy.root)
    with pytest.raises(InputError, match="could read the run"):
        toy.grade("baseline", out=os.path.join(sys.prefix, "lib", "run"))
    (toy.instances / "a.in").unlink()
    (toy.instances / "a.in").symlink_to("/bin/sh")
    with pytest.raises(InputError, match="could read the instances"):
        toy.grade("baseline")


def test_parallel_runs_have_cores_of_their_own(toy):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores")
    source = "import os, sys, time\ntime.sleep(0.5)\nprint(input())\n"
    source += "print(*os.sched_getaffinity(0), file=sys.stderr)"
    before = os.sched_getaffinity(0)
    cores = [int(record.stderr) for record in toy.grade(toy.write("s.py", source)).records]
    assert len(set(cores)) == 2 and os.sched_getaffinity(0) == before


def test_a_small_host_runs_anyway_and_says_so(toy):
    toy.rules(run={"cores": 4096, "memory_mb": 1 << 30})
    grading = toy.grade(toy.script("cat"), jobs=9)
    assert values(grading) == [10, 20]
    assert [reason.rpartition("not ")[2] for reason in grading.unofficial] == [
        "4096",
        f"{1 << 30} MB",
    ]
    assert any("instead of 9" in warning for warning in grading.warnings)
