"""Python solvers work wherever the interpreter lies, and this package stays out of their reach."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

import tcsexam_fast
from tcsexam_fast._host.sandbox import Job, Sandbox, exposes, python_runtime
from tests.sandbox.kit import CONFINING, LIMITS, protection_for, under

PACKAGE = Path(tcsexam_fast.__file__).parent

SOLVER = """#!/usr/bin/env python3
import multiprocessing, sys, numpy
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(numpy.sum(pool.map(abs, [-20, 22])), sys.prefix)
"""

JUDGE = """
import os, sys
from tcsexam_fast._host.sandbox import *
import tcsexam_fast
ours = tcsexam_fast.__file__
assert ours.startswith(sys.prefix), ours
python, readable = python_runtime()
script = f"{python} -c 'import theirs'; python3 -c 'import tcsexam_fast._host.hardware'"
script += f"; cat {ours} ../secret"
with Sandbox(choose_protection(), os.sched_getaffinity(0), "scratch") as sandbox:
    limits = Limits(60, 256, 9999, 9)
    sandbox.run(Job(["sh", "-c", script], {}, "app", limits, stdout="out", readable=readable))
print(open("out").read(), exposes(ours, readable), exposes("secret", readable))
"""


@pytest.mark.parametrize("mode", CONFINING)
def test_a_script_gets_this_python_with_numpy_and_multiprocessing(mode, tmp_path):
    solver, stdout = tmp_path / "app" / "solver", tmp_path / "stdout"
    solver.parent.mkdir()
    solver.write_text(SOLVER)
    solver.chmod(0o755)
    job = Job(["./solver"], {}, solver.parent, LIMITS, stdout=stdout, readable=python_runtime()[1])
    with Sandbox(protection_for(mode), [min(os.sched_getaffinity(0))], tmp_path) as sandbox:
        usage = sandbox.run(job)
    assert stdout.read_text() == f"42 {sys.prefix}\n", usage


@under(*CONFINING)
def test_local_sockets_work_inside_where_they_can_be_confined(bench):
    """Python's managers and fork server listen on one."""
    protection = bench.sandbox.protection
    can_confine = protection.mode == "namespaces" or protection.landlock_abi >= 9
    assert bench.succeeds("own_listener", "listener") == can_confine


@pytest.mark.parametrize("mode", CONFINING)
def test_the_package_is_hidden_inside_an_environment_in_a_private_home(mode, tmp_path):
    protection_for(mode)
    tmp_path.chmod(0o700)
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    shutil.copytree(PACKAGE, packages / PACKAGE.name)
    (packages / "theirs.py").write_text("print('imported', end='')")
    (tmp_path / "secret").write_text("secret")
    (tmp_path / "app").mkdir()
    judge = subprocess.run(
        [environment / "bin" / "python", "-c", JUDGE],
        cwd=tmp_path,
        env={"TCSEXAM_SANDBOX": mode},
        capture_output=True,
        text=True,
    )
    assert judge.stdout == "imported False False\n", judge.stderr


@pytest.mark.parametrize("mode", CONFINING)
def test_the_package_is_hidden_even_if_a_job_asks_for_it(mode, tmp_path):
    (tmp_path / "app").mkdir()
    target = PACKAGE / "_cli" / "doctor.py"
    readable = [PACKAGE.parent, PACKAGE, target.parent]
    job = Job(["cat", target], {}, tmp_path / "app", LIMITS, readable=readable)
    with Sandbox(protection_for(mode), os.sched_getaffinity(0), tmp_path) as sandbox:
        assert sandbox.run(job).exit_code == 1
    assert not exposes(target, readable)


@under(*CONFINING, also_as_root=True)
def test_exposes_agrees_with_what_a_program_can_read(bench):
    tools = bench.folder / "tools"
    other_copy = tools / "lib" / "python3.99" / "site-packages" / PACKAGE.name
    other_copy.mkdir(parents=True)
    alias = bench.folder / "alias"
    alias.symlink_to("tools")
    files = {
        tools / "file": True,
        alias / "file": True,
        other_copy.with_name("theirs.py"): True,
        other_copy / "ours.py": False,
        bench.folder / "tools-too": False,
    }
    for path in files:
        path.touch()
    (tools / "way-out").symlink_to("../tools-too")
    files |= {tools / "way-out": False, Path("/bin/sh"): True}
    for path, is_shown in files.items():
        assert exposes(path, [alias]) == is_shown, path
        assert bench.succeeds("read", path, readable=[alias]) == is_shown, path


def test_a_folder_is_exposed_if_part_of_it_is(tmp_path):
    (tmp_path / "public").mkdir()
    assert exposes(tmp_path, [tmp_path / "public"])
    assert not exposes(tmp_path)
