"""The judge in containers, imitated with bwrap: without privileges, and with images' layouts."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import tcsexam_fast
from tcsexam_fast._host.sandbox import python_runtime
from tcsexam_fast._host.sandbox.view import View
from tests.sandbox.kit import CONFINING, protection_for

PACKAGE = Path(tcsexam_fast.__file__).resolve().parent

JUDGE = """
import os, sys
from tcsexam_fast._host.sandbox import *
script, *readable = sys.argv[1:]
with Sandbox(choose_protection(), os.sched_getaffinity(0), "/job/scratch") as sandbox:
    limits = Limits(60, 256, 9999, 9)
    job = Job(["sh", "-c", script], {}, "/job/app", limits, stdout="/job/out", readable=readable)
    print(sandbox.protection.mode, sandbox.run(job).ending, open("/job/out").read(), end="")
"""


@pytest.fixture
def in_container(need_program, tmp_path):
    """Runs Python in a root that has the system, this package at `home`, and tmp_path as /job."""
    for mode in CONFINING:
        protection_for(mode)
    (tmp_path / "app").mkdir()

    def run(options, *arguments, home="/opt/judge", mode=""):
        command = [need_program("bwrap"), "--unshare-user", "--uid", "1000", "--gid", "1000"]
        command += ["--bind", "/proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        for step, path in View(python_runtime()[1]).mount_steps():
            if step == "show":
                command += ["--ro-bind", path, path]
            elif step == "link":
                command += ["--symlink", os.readlink(path), path]
        command += ["--bind", tmp_path, "/job", "--chdir", "/", *options]
        command += ["--ro-bind", PACKAGE, f"{home}/{PACKAGE.name}", sys.executable, *arguments]
        variables = {"PYTHONPATH": home, "TCSEXAM_SANDBOX": mode}
        return subprocess.run(command, env=variables, stdout=subprocess.PIPE, text=True).stdout

    return run


def test_without_user_namespaces_the_choice_falls_on_landlock(in_container):
    printed = json.loads(
        in_container(["--disable-userns"], "-m", "tcsexam_fast", "doctor", "--json")
    )
    assert printed["protection"]["mode"] == "landlock"
    assert "cannot create user" in printed["modes"]["namespaces"]


@pytest.mark.parametrize("mode", CONFINING)
def test_a_package_under_usr_is_hidden_from_every_program(in_container, mode):
    home = "/usr/share/judge"
    options = ["--tmpfs", "/usr/share", "--ro-bind", "/etc/passwd", f"{home}/theirs"]
    script = f"cd {home}; for f in theirs */__init__.py; do cat $f > /dev/null && echo $f; done"
    assert in_container(options, "-c", JUDGE, script, home=home, mode=mode) == (
        f"{mode} exited theirs\n"
    )


@pytest.mark.parametrize("mode", CONFINING)
def test_of_a_project_under_usr_src_only_what_is_asked_for_is_shown(in_container, mode):
    options = ["--tmpfs", "/usr/src", "--dir", "/usr/src/project/instances/secret"]
    options += ["--dir", "/usr/src/project/env/tool"]
    script = "cd /usr/src/project; ls instances; ls env"
    printed = in_container(options, "-c", JUDGE, script, "/usr/src/project/env", mode=mode)
    assert printed == f"{mode} exited tool\n"


def test_a_toolchain_in_the_host_s_app_folder_is_shown_inside_the_program_s(in_container, tmp_path):
    (tmp_path / "app" / "own").touch()
    options = ["--dir", "/app/hidden", "--dir", "/app/env/bin/tool"]
    arguments = ["-c", JUDGE, "ls . env/bin; touch env/bin/new || echo refused", "/app/env/bin"]
    listing = ".: env own env/bin: tool refused"
    assert in_container(options, *arguments).split() == f"namespaces exited {listing}".split()

    (tmp_path / "app" / "env").symlink_to("/job")
    assert in_container(options, *arguments).split()[:2] == ["namespaces", "not_executable"]
    assert not (tmp_path / "bin").exists()


def test_an_app_that_cannot_lie_under_an_overlay_is_copied(in_container):
    """No overlay can be laid over a folder that has a mount in it."""
    options = ["--tmpfs", "/job/app/mounted", "--dir", "/job/app/mounted/inner"]
    printed = in_container(options, "-c", JUDGE, "pwd; touch mounted/new; ls mounted")
    assert printed.split() == ["namespaces", "exited", "/app", "inner", "new"]
