"""A program gets the same conditions whatever the caller's limits, /tmp and cgroup are."""

import contextlib
import os
import resource
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from tcsexam_fast._host.sandbox.cgroup import delegated_cgroup
from tests.cli import ROOT
from tests.sandbox.kit import CONFINING, under


@contextlib.contextmanager
def soft_limit(which, value):
    before = resource.getrlimit(which)
    resource.setrlimit(which, (value, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(which, before)


@under(*CONFINING)
def test_the_callers_soft_limits_do_not_reach_a_program(bench):
    with (
        soft_limit(resource.RLIMIT_STACK, 1 << 20),
        soft_limit(resource.RLIMIT_CPU, 100_000),
        soft_limit(resource.RLIMIT_NOFILE, 300),
    ):
        said = bench.output_of("ulimit -s; ulimit -t; ulimit -n")
    files = min(4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    assert said.split() == ["8192", "unlimited", str(files)]


def test_a_hard_limit_that_cannot_be_raised_gives_no_zero(toy):
    """Root can raise it, and then the solver passes."""
    toy.anchors(a={"B": 20, "K": 10})
    solver = toy.write("solver.py", "room = bytes(3 << 30)\nprint(input())")
    toy.rules(run={"memory_mb": 4000})
    grade = [sys.executable, "-m", "tcsexam_fast", "grade", toy.task, solver]
    command = [
        "sh",
        "-c",
        'ulimit -v 2500000; exec "$@"',
        "-",
        *grade,
        "--instances",
        toy.instances,
    ]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    said = done.stdout + done.stderr
    assert "1 ok" in said or (done.returncode == 3 and "ulimit -v 2500000" in said), said


@under(*CONFINING)
def test_a_program_has_a_tmp_of_its_own(bench):
    name = f"/tmp/{uuid.uuid4().hex}"
    script = f"""
        file=$(mktemp /tmp/x-XXXXXX); echo one > $file; mkdir -p {name}/inner
        mv $file {name}/inner/moved; cat {name}/inner/moved; cd {name}; ls
    """
    for _ in range(2):
        assert bench.output_of(f"[ ! -e {name} ]; {script}") == "one\ninner\n"
    assert not os.path.exists(name)
    assert bench.succeeds("tmpfile")


def imitate(folder, processes="", memory="max"):
    folder.mkdir(exist_ok=True)
    (folder / "cgroup.procs").write_text(processes)
    (folder / "memory.max").write_text(memory)
    return folder


def test_a_container_s_own_cgroup_is_used_if_we_are_alone_in_it(tmp_path):
    own = imitate(tmp_path / "own", f"1\n{os.getpid()}\n")
    assert delegated_cgroup(own) is None
    imitate(own, f"{os.getpid()}\n")
    assert delegated_cgroup(own) == str(own)
    assert (own / "judge/cgroup.procs").read_text() == str(os.getpid())
    assert (own / "cgroup.subtree_control").read_text() == "+memory"


@pytest.mark.parametrize(("memory", "is_used"), [("max", True), ("1000000", False)])
def test_a_run_lies_beside_the_judge_only_if_it_escapes_no_limit_there(tmp_path, memory, is_used):
    top = imitate(tmp_path / "top")
    own = imitate(top / "judge", "1", memory)
    assert delegated_cgroup(own) == (str(top) if is_used else None)


def test_a_cgroup_that_systemd_manages_is_left_alone(tmp_path):
    top = imitate(tmp_path / "top")
    Path(top, "init.scope").mkdir()
    assert delegated_cgroup(imitate(top / "session", str(os.getpid()))) is None
