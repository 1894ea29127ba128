"""Fixtures that let a test run as an ordinary user, who cannot reach root's files."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tcsexam_fast._host.sandbox import channel, remove_tree
from tests.sandbox.kit import NOBODY, Bench, acting_as


@pytest.fixture(scope="session")
def subject(need_program):
    """The compiled subject.cpp, beside a copy of the launcher, where every user can run them."""
    with tempfile.TemporaryDirectory(prefix="tcsexam-test-") as name:
        folder = Path(name).resolve()
        source = Path(__file__).with_name("subject.cpp")
        command = [need_program("c++"), "-pthread", "-w", source, "-o", folder / "subject"]
        subprocess.run(command, check=True)
        shutil.copy(channel.LAUNCHER, folder / "launcher")
        for path in (folder, *folder.iterdir()):
            path.chmod(0o755)
        yield folder / "subject"


@pytest.fixture
def bench(request, subject, monkeypatch):
    mode, user = request.param
    monkeypatch.setattr(channel, "LAUNCHER", subject.with_name("launcher"))
    folder = Path(tempfile.mkdtemp(prefix="tcsexam-test-")).resolve()
    request.addfinalizer(lambda: remove_tree(folder))
    if user == "nobody":
        os.chown(folder, NOBODY, NOBODY)
    made = Bench(mode, user, folder, subject)
    yield made
    with acting_as(user):
        made.sandbox.close()
    assert not list((folder / "scratch").iterdir())


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    """Only the test's body changes user: pytest itself must still be able to read its files."""
    bench = pyfuncitem.funcargs.get("bench")
    with acting_as(bench.user if isinstance(bench, Bench) else "caller"):
        return (yield)
