"""A run says what the host took from it, and a program cannot make itself look disturbed.

Other tests may load the same core, so each bound here holds whatever else is running.
"""

import contextlib
import os
import signal
import subprocess
import threading
import time
import uuid
from pathlib import Path

import pytest

from tcsexam_fast import InputError
from tcsexam_fast._host import quota
from tcsexam_fast._host.sandbox import Sandbox, disturbance, lost_time
from tests.sandbox.kit import CONFINING, EVERY_MODE, processes_marked, under, wait_for

ROUNDING_S = 0.06


@pytest.fixture(autouse=True)
def default_share(monkeypatch):
    monkeypatch.delenv(disturbance.SHARE_VARIABLE)


@contextlib.contextmanager
def busy_processes(bench, count):
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            command = [bench.subject, "spin", "20000"]
            process = stack.enter_context(subprocess.Popen(command, start_new_session=True))
            stack.callback(process.kill)
            os.sched_setaffinity(process.pid, [bench.core])
        yield


@contextlib.contextmanager
def meanwhile(mark, interfere):
    """Calls `interfere` with the id of the marked process, once that has started."""

    def watch():
        wait_for(lambda: processes_marked(mark))
        interfere(processes_marked(mark)[0])

    thread = threading.Thread(target=watch)
    thread.start()
    yield
    thread.join()


def launcher_of(bench):
    """With namespaces, the launcher proper is a child of the process that was started."""
    bench.run("true")
    first = bench.sandbox._channel.process_id
    return int(Path(f"/proc/{first}/task/{first}/children").read_text() or first)


def cpu_s_of(process):
    return int(Path(f"/proc/{process}/schedstat").read_text().split()[0]) / 1e9


@under(*EVERY_MODE)
def test_a_solver_starved_by_others_is_disturbed_and_a_sleeper_is_not(bench):
    with busy_processes(bench, 8):
        starved = bench.act("spin", 300, wall_s=0.6)
        asleep = bench.act("sleep", wall_s=0.6)
    assert starved.ending == asleep.ending == "timeout"
    assert 0.3 < starved.lost_s <= starved.wall_s - starved.cpu_s + ROUNDING_S
    assert f"lost {starved.lost_s:.2f} s of its 0.6 s" in starved.disturbance
    assert asleep.disturbance is None


@under(*CONFINING)
def test_an_anytime_solver_with_half_of_its_core_is_disturbed(bench):
    with busy_processes(bench, 1):
        usage = bench.act("spin_for_wall_time", 600, fair_s=0.7)
    assert (usage.ending, usage.exit_code) == ("exited", 0)
    assert usage.disturbance is not None


@under(*CONFINING)
@pytest.mark.parametrize("load", [("spin_in_children", 8), ("busy_launcher",)], ids=str)
def test_time_that_a_solver_takes_from_itself_is_not_lost(bench, load):
    launcher = launcher_of(bench)
    before_s = cpu_s_of(launcher)
    usage = bench.act(*load, wall_s=0.4)
    # The launcher's time includes its work before and after the run.
    left_for_others_s = usage.wall_s - usage.cpu_s - (cpu_s_of(launcher) - before_s)
    assert usage.lost_s <= max(left_for_others_s, 0) * 1.2 + ROUNDING_S


@under("namespaces")
def test_the_time_of_a_frozen_launcher_is_lost(bench):
    launcher, mark = launcher_of(bench), uuid.uuid4().hex

    def freeze(program):
        """The launcher starts to measure with its first sample, and opens this file then."""
        wait_for(lambda: any("schedstat" in name for name in open_files()))
        wait_for(lambda: "\nState:\tS" in Path(f"/proc/{launcher}/status").read_text())
        os.kill(launcher, signal.SIGSTOP)
        time.sleep(0.6)
        os.kill(launcher, signal.SIGCONT)
        os.kill(program, signal.SIGTERM)

    def open_files():
        return [os.path.realpath(path) for path in Path(f"/proc/{launcher}/fd").iterdir()]

    with meanwhile(mark, freeze):
        assert bench.act("sleep", mark).lost_s > 0.3


@under(*CONFINING)
def test_a_kill_is_the_host_s_only_if_the_host_counted_one(bench, monkeypatch):
    counts = bench.folder / "memory.events"
    counts.write_text("oom 0\noom_kill 4\n")
    monkeypatch.setattr(quota, "oom_file", lambda: str(counts))
    mark = uuid.uuid4().hex

    def run(action, signal_number, kills):
        def interfere(program):
            counts.write_text(f"oom 0\noom_kill {kills}\n")
            while processes_marked(mark):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(program, signal_number)

        with meanwhile(mark, interfere):
            usage = sandbox.run(bench.job(bench.subject, action, mark))
        assert usage.signal == signal.SIGKILL
        return usage.disturbance

    with Sandbox(bench.sandbox.protection, [bench.core], bench.folder / "scratch") as sandbox:
        assert run("sleep", signal.SIGKILL, 4) is None
        assert "ran out of memory" in run("sleep", signal.SIGKILL, 5)
        # Here the host has killed some other process, and the program kills itself.
        assert run("kill_self_when_told", signal.SIGCONT, 6) is None


def test_the_share_has_a_floor_and_can_be_replaced(monkeypatch):
    assert [bool(lost_time(lost_s, 2)) for lost_s in (0.2, 0.4)] == [False, True]
    assert [bool(lost_time(lost_s, 0.2)) for lost_s in (0.09, 0.15)] == [False, True]
    for share, is_disturbed in (("0.5", True), ("0.7", False), ("1", False)):
        monkeypatch.setenv(disturbance.SHARE_VARIABLE, share)
        assert bool(lost_time(1.2, 2)) == is_disturbed
    assert lost_time(3, 2) is None
    for wrong in ("half", "2", "nan"):
        monkeypatch.setenv(disturbance.SHARE_VARIABLE, wrong)
        with pytest.raises(InputError, match=disturbance.SHARE_VARIABLE):
            lost_time(0, 2)
