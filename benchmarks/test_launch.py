"""The cost of running an empty program in the sandbox, beside `bwrap --unshare-all`.

Both sides are started from this process, on the same core and in turns, so that a busy machine
slows them alike. Ours is all that a grading pays for an instance: a disposable app, Python shown,
the limits, the measurements and `clear`. bwrap only gets /usr, /proc, /dev and a private /tmp.
"""

import dataclasses
import os
import statistics
import subprocess
import time

import pytest

from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import Job, Sandbox, python_runtime
from tcsexam_fast._solver.environment import environment_of
from tcsexam_fast._verify.answers.task import find_solver_task
from tests.sandbox.kit import CONFINING, LIMITS, protection_for

PROGRAM = "/bin/true"
ROUNDS = 300
MAX_SHARE_OF_BWRAP = 0.5
MAX_COST_OF_IMAGE = 1.2


@pytest.fixture
def core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])
    yield max(cores)
    os.sched_setaffinity(0, cores)


def bwrap_command(bwrap):
    command = [bwrap, "--unshare-all", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for path in ("/usr", "/bin", "/lib", "/lib64"):
        if os.path.islink(path):
            command += ["--symlink", os.readlink(path), path]
        elif os.path.exists(path):
            command += ["--ro-bind", path, path]
    return [*command, PROGRAM]


def seconds_to_run(command):
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


@pytest.mark.parametrize("held_gb", [0, 2], ids=["small caller", "2 GB caller"])
@pytest.mark.parametrize("mode", CONFINING)
def test_launch(benchmark, need_program, save_ratio, capsys, tmp_path, core, mode, held_gb):
    peers = {"bwrap": bwrap_command(need_program("bwrap")), "bare": [PROGRAM]}
    peer_times = {name: [] for name in peers}
    held = b"x" * (held_gb << 30)
    (tmp_path / "app").mkdir()
    job = Job([PROGRAM], {}, tmp_path / "app", LIMITS, readable=python_runtime()[1])

    def run_peers():
        for name, command in peers.items():
            peer_times[name].append(seconds_to_run(command))

    with Sandbox(protection_for(mode), [core], tmp_path) as sandbox:

        def launch():
            usage = sandbox.run(job)
            sandbox.clear()
            assert (usage.ending, usage.exit_code) == ("exited", 0)
            assert usage.peak_mb < 10

        launch()
        benchmark.pedantic(launch, setup=run_peers, rounds=ROUNDS)
    del held
    if benchmark.disabled:
        return
    ours_ms = benchmark.stats.stats.median * 1000
    bwrap_ms, bare_ms = (statistics.median(times) * 1000 for times in peer_times.values())
    benchmark.extra_info.update(bwrap_ms=bwrap_ms, bare_ms=bare_ms, share=ours_ms / bwrap_ms)
    case = f"{mode}, caller holds {held_gb} GB"
    save_ratio("Sandboxed launch", "bwrap", case, bwrap_ms / ours_ms, bare_ms / ours_ms)
    with capsys.disabled():
        print(
            f"\n{case}: {ours_ms:.2f} ms, {ours_ms / bwrap_ms:.2f} of "
            f"bwrap's {bwrap_ms:.2f} ms (bare spawn {bare_ms:.2f} ms)"
        )
    assert ours_ms <= MAX_SHARE_OF_BWRAP * bwrap_ms


def test_launch_in_an_image(benchmark, capsys, tmp_path, core):
    """Beside the same launch on the host's system."""
    root = os.environ.get("TCSEXAM_TEST_ROOT") or pytest.skip("needs TCSEXAM_TEST_ROOT")
    protection = protection_for("namespaces")
    with LocalExecutor() as executor:
        task, options = find_solver_task("bpp-bpplib"), RunOptions(image=root)
        layout = environment_of(task, options, executor, list).layout
    (tmp_path / "app").mkdir()
    plain = Job([PROGRAM], {}, tmp_path / "app", LIMITS, readable=python_runtime()[1])
    host_times = []

    def launch(sandbox, job):
        start = time.perf_counter()
        assert sandbox.run(job).exit_code == 0
        sandbox.clear()
        return time.perf_counter() - start

    with (
        Sandbox(protection, [core], tmp_path) as host,
        Sandbox(protection, [core], tmp_path) as image,
    ):
        benchmark.pedantic(
            lambda: launch(image, dataclasses.replace(plain, layout=layout)),
            setup=lambda: host_times.append(launch(host, plain)),
            rounds=ROUNDS,
        )
    if benchmark.disabled:
        return
    ratio = benchmark.stats.stats.median / statistics.median(host_times)
    with capsys.disabled():
        print(f"\nin an image: {ratio:.2f} of a launch without")
    assert ratio <= MAX_COST_OF_IMAGE
