"""No program outlives its run, its launcher or its judge, and our faults are not the program's."""

import os
import signal
import subprocess
import sys
import threading
import uuid

import pytest

from tcsexam_fast import Cancelled
from tcsexam_fast._host.sandbox import Sandbox, SandboxError
from tests.sandbox.kit import (
    CONFINING,
    EVERY_MODE,
    PATIENCE_S,
    processes_marked,
    protection_for,
    under,
    wait_for,
)

# The fork keeps the launcher's socket open after the judge has died, until the test lets it go.
JUDGE = """
import os, sys
from tcsexam_fast._host.sandbox import *
folder, subject, mark = sys.argv[1:]
sandbox = Sandbox({protection}, os.sched_getaffinity(0), folder + "/scratch")
job = lambda *argv: Job(
    argv, dict(), folder + "/app", Limits(60, 64, 99, 9), stdout=folder + "/out", readable=[subject]
)
sandbox.run(job("true"))
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
sandbox.run(job(subject, "leave_daemon", "solver-" + mark, "1"))
"""


def is_ready(stdout):
    return stdout.exists() and stdout.read_text() == "ready\n"


def run_and_interfere(bench, interfere, expected):
    mark = uuid.uuid4().hex
    thread = threading.Thread(
        target=lambda: (wait_for(lambda: is_ready(bench.stdout)), interfere())
    )
    thread.start()
    with pytest.raises(expected):
        bench.act("leave_daemon", mark, 1)
    thread.join()
    return mark


@under(*EVERY_MODE, also_as_root=True)
def test_cancel_kills_the_run_and_holds_for_later_ones(bench):
    mark = run_and_interfere(bench, bench.sandbox.cancel, Cancelled)
    assert processes_marked(mark) == []
    with pytest.raises(Cancelled):
        bench.run("true")


@under(*CONFINING)
def test_an_interrupt_kills_the_run_and_the_sandbox_goes_on(bench):
    main = threading.get_ident()
    earlier = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        mark = run_and_interfere(
            bench, lambda: signal.pthread_kill(main, signal.SIGUSR1), KeyboardInterrupt
        )
    finally:
        signal.signal(signal.SIGUSR1, earlier)
    assert processes_marked(mark) == []
    assert bench.output_of("echo again") == "again\n"


@under(*CONFINING, also_as_root=True)
def test_a_killed_launcher_takes_the_program_with_it(bench):
    def kill_launcher():
        os.kill(bench.sandbox._channel.process_id, signal.SIGKILL)

    mark = run_and_interfere(bench, kill_launcher, SandboxError)
    wait_for(lambda: processes_marked(mark) == [])
    assert bench.output_of("echo again") == "again\n"


@pytest.mark.parametrize("mode", EVERY_MODE)
def test_a_killed_judge_leaves_no_program(mode, subject, tmp_path, pytestconfig):
    (tmp_path / "app").mkdir()
    mark = uuid.uuid4().hex
    script = JUDGE.format(protection=protection_for(mode))
    command = [sys.executable, "-c", script, tmp_path, subject, mark]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=pytestconfig.rootpath) as judge:
        wait_for(lambda: is_ready(tmp_path / "out"))
        assert processes_marked(f"solver-{mark}")
        judge.kill()
        wait_for(lambda: processes_marked(f"solver-{mark}") == [])


@under(*CONFINING)
def test_the_launcher_outlives_the_thread_that_started_it(bench):
    thread = threading.Thread(target=bench.run, args=["true"])
    thread.start()
    thread.join(PATIENCE_S)
    assert bench.output_of("echo again") == "again\n"


@under(*EVERY_MODE)
def test_a_fault_of_ours_is_raised_and_the_sandbox_goes_on(bench):
    absent = bench.folder / "absent"
    for wrong in ({"app": absent}, {"stdin": absent}, {"stdout": absent / "file"}):
        with pytest.raises(SandboxError, match="absent"):
            bench.run("true", **wrong)
    with pytest.raises(SandboxError, match="scratch"):
        bench.run("true", app=bench.folder)
    with pytest.raises(ValueError, match="zero byte"):
        bench.run("echo", "a\0app=/")
    assert bench.output_of("echo again") == "again\n"


@under(*CONFINING)
def test_a_core_that_the_host_lacks_is_a_fault(bench):
    with (
        Sandbox(bench.sandbox.protection, [100_000], bench.folder / "scratch") as sandbox,
        pytest.raises(SandboxError, match="cores"),
    ):
        sandbox.run(bench.job("true"))


@under(*CONFINING)
def test_scratch_files_that_programs_could_read_are_refused(bench):
    with pytest.raises(SandboxError, match="every program can read"):
        bench.run("true", readable=[bench.folder])
