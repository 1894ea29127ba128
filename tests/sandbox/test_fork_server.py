"""A copy of a fork server is confined, limited and measured as any run, and leaves no trace."""

import dataclasses
import os
import signal
import subprocess
from pathlib import Path

import pytest

from tcsexam_fast._host.sandbox import Job
from tests.sandbox.kit import CONFINING, EVERY_MODE, LIMITS, under, wait_for

SOURCES = Path(__file__).resolve().parents[2] / "csrc"


@pytest.fixture(scope="module")
def program(subject, need_program):
    target = subject.with_name("fork-server")
    sources = [Path(__file__).with_name("server.cpp"), SOURCES / "forks" / "serve.cpp"]
    command = [need_program("c++"), "-std=c++20", "-pthread", f"-I{SOURCES}", *sources, "-ldl"]
    subprocess.run([*command, "-o", target], check=True)
    target.chmod(0o755)
    return target


class Server:
    def __init__(self, bench, program, *arguments):
        self.sandbox = bench.sandbox
        self.job = Job([program, *arguments], {}, bench.app, LIMITS, readable=[program])
        self.started = self.sandbox.run(dataclasses.replace(self.job, start="serve"))

    def run(self, script, **limits):
        said = self.sandbox.output_dir / "said"
        allowed = dataclasses.replace(LIMITS, **limits)
        usage = self.sandbox.run(
            dataclasses.replace(self.job, argv=[script], start="fork", limits=allowed, stdout=said)
        )
        return usage, said.read_text().split() if usage.ending != "no_server" else None


def running(program):
    """Only this test process starts this file."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if link.read_bytes().startswith(bytes(program) + b"\0"):
                found.append(int(link.parent.name))
        except OSError:
            continue
    return found


@under(*EVERY_MODE, also_as_root=True)
def test_each_copy_starts_afresh(bench, program):
    server = Server(bench, program)
    assert server.started.ending == "serving"
    for _ in range(3):
        usage, said = server.run(
            "echo $COPIES $(ls . $TMPDIR | grep left); touch left $TMPDIR/left; echo no >&2; exit 7"
        )
        assert (said, usage.exit_code, usage.stderr_tail) == (["1"], 7, "no\n")


@under(*CONFINING, also_as_root=True)
def test_a_copy_cannot_reach_its_server(bench, program):
    server = Server(bench, program)
    tries = {
        "signal": "kill -STOP $SERVER",
        "group": "kill -STOP -$SERVER",
        "memory": "printf x | dd of=/proc/$SERVER/mem bs=1 seek=$ADDRESS conv=notrunc",
        "socket": "echo x > /proc/$SERVER/fd/3",
        "limit": "prlimit --pid $SERVER --nofile=1:1",
        "priority": "renice 19 -p $SERVER",
        "score": "echo 900 > /proc/$SERVER/oom_score_adj",
        "control": "echo x > /dev/null",
    }
    _, said = server.run("; ".join(f"({line}) >&2 && echo {name}" for name, line in tries.items()))
    assert said == ["control"]
    server.run(
        "echo x > /proc/$SERVER/root/tmp/left; echo x > /proc/$SERVER/cwd/left; kill -KILL 0"
    )
    assert server.run("echo $COPIES; cat /tmp/left /left")[1] == ["1"]


@under(*EVERY_MODE)
def test_limits_end_the_copy_and_all_it_started(bench, program):
    server = Server(bench, program)
    usage, _ = server.run("(setsid sleep 30 &); sleep 30", wall_s=0.2)
    assert usage.ending == "timeout"
    usage, _ = server.run("for i in 1 2 3 4 5 6 7 8 9; do sleep 30 & done; wait", processes=4)
    assert usage.ending == "process_limit"
    usage, _ = server.run("head -c 3000000 /dev/zero; sleep 30")
    assert usage.ending == "output_limit"
    assert server.run("echo $COPIES")[1] == ["1"]


@under(*EVERY_MODE)
def test_a_server_that_has_died(bench, program):
    server = Server(bench, program)
    (process,) = running(program)
    os.kill(process, signal.SIGKILL)
    wait_for(lambda: not running(program))
    assert [server.run("true")[0].ending for _ in range(2)] == ["no_server"] * 2
    assert Server(bench, program).run("echo $COPIES")[1] == ["1"]


@under(*EVERY_MODE)
def test_a_server_ends_with_the_next_plain_job_or_its_sandbox(bench, program):
    Server(bench, program)
    assert bench.sandbox.run(Job(["/bin/true"], {}, bench.app, LIMITS)).exit_code == 0
    assert not running(program)
    Server(bench, program)
    assert running(program)
    bench.sandbox.close()
    wait_for(lambda: not running(program))


@under("namespaces")
def test_a_program_with_a_second_thread_may_not_serve(bench, program):
    assert Server(bench, program, "thread").started.ending == "no_server"
    assert not running(program)
