"""What the sandbox tests share: a bench on which to run jobs as one user under one protection."""

import contextlib
import dataclasses
import os
import time
from pathlib import Path

import pytest

from tcsexam_fast._host.hardware import usable_cores
from tcsexam_fast._host.sandbox import Job, Limits, Protection, Sandbox, SandboxError
from tcsexam_fast._host.sandbox.probe import probe

NOBODY = 65534
# Far above what any test needs, so that a loaded machine changes no ending.
PATIENCE_S = 40
LIMITS = Limits(wall_s=PATIENCE_S, memory_mb=256, output_bytes=1 << 20, processes=64)

CONFINING = ("namespaces", "landlock")
EVERY_ABI = (*CONFINING, "landlock-1")
EVERY_MODE = (*CONFINING, "none")


def under(*modes, also_as_root=False):
    """Runs a test in these modes as an ordinary user, and on request as root if the caller is."""
    users = ["nobody"] if os.geteuid() == 0 else []
    if also_as_root or not users:
        users.append("caller")
    settings = [(mode, user) for mode in modes for user in users]
    return pytest.mark.parametrize("bench", settings, ids="-".join, indirect=True)


def protection_for(mode):
    """The protection of a mode. "landlock-1" uses only what the first Landlock kernels had."""
    if mode == "none":
        return Protection("none")
    try:
        protection = probe(mode.partition("-")[0])
    except SandboxError as error:
        pytest.skip(f"needs the {mode} mode: {error}")
    return dataclasses.replace(protection, landlock_abi=1) if mode == "landlock-1" else protection


@contextlib.contextmanager
def acting_as(user):
    """Root keeps its saved id, to come back; a program that it starts meanwhile does not."""
    if user == "caller":
        yield
        return
    groups, group_ids = os.getgroups(), os.getresgid()
    os.setgroups([])
    os.setresgid(NOBODY, NOBODY, NOBODY)
    os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)
        os.setresgid(*group_ids)
        os.setgroups(groups)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


def processes_marked(mark):
    """The live processes that have `mark` among their arguments."""
    found = []
    for path in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if os.fsencode(mark) in (path / "cmdline").read_bytes().split(b"\0"):
                found.append(int(path.name))
    return found


class Bench:
    """A folder, an empty app in it, a sandbox on one core, and the program of subject.cpp."""

    def __init__(self, mode, user, folder, subject):
        self.mode, self.user, self.folder, self.subject = mode, user, folder, subject
        self.core = usable_cores()[-1]
        self.app = folder / "app"
        self.stdout = folder / "stdout"
        protection = protection_for(mode)
        with acting_as(user):
            self.app.mkdir()
            self.sandbox = Sandbox(protection, [self.core], folder / "scratch")
        self.sandbox._may_overlay &= mode != "namespaces-copy"

    def job(self, *argv, **settings):
        limits = {name: settings.pop(name) for name in vars(LIMITS) if name in settings}
        return Job(
            argv=[str(word) for word in argv],
            limits=dataclasses.replace(LIMITS, **limits),
            readable=(self.subject.parent, *settings.pop("readable", ())),
            **{"environment": {}, "app": self.app, "stdout": self.stdout, **settings},
        )

    def run(self, *argv, **settings):
        return self.sandbox.run(self.job(*argv, **settings))

    def act(self, *arguments, **settings):
        return self.run(self.subject, *arguments, **settings)

    def shell(self, script, **settings):
        """In the script, $IN and $OUT are the sandbox's folders."""
        inside = self.sandbox.inside
        variables = {"IN": str(inside.input), "OUT": str(inside.output)}
        return self.run("/bin/sh", "-ec", script, environment=variables, **settings)

    def output_of(self, script, **settings):
        usage = self.shell(script, **settings)
        assert (usage.ending, usage.exit_code) == ("exited", 0), usage
        return self.stdout.read_text()

    def succeeds(self, *arguments, **settings):
        """Whether an attempt of subject.cpp succeeds."""
        usage = self.act(*arguments, **settings)
        assert (usage.ending, usage.exit_code) in (("exited", 0), ("exited", 1)), usage
        return usage.exit_code == 0
