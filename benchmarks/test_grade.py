"""What `grade` itself costs: the whole command, on many tiny instances and a solver that copies.

The instances have no B, so the figure without the cache includes a run of the baseline on each.
"""

import json
import os
import statistics
import subprocess
import time

import pytest

from tcsexam_fast import generate
from tcsexam_fast._host.sandbox import Job, Sandbox, choose_protection, python_runtime
from tests.cli import COMMAND, environment
from tests.sandbox.kit import LIMITS

TASK = "aig-minimize"
COUNTS = (1_000, 10_000)
SOLVER = """#include <fstream>
int main(int, char** argv) { std::ofstream(argv[2]) << std::ifstream(argv[1]).rdbuf(); }
"""
# The judge's own peak, read from inside: a child's ru_maxrss starts from its parent's size.
MEASURED = """
import re, sys
from tcsexam_fast._cli import main
status = main(sys.argv[1:])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
sys.exit(status)
"""


def timed_grade(solver, instances, count):
    """Seconds, and the judge's peak memory in MB."""
    start = time.perf_counter()
    output = subprocess.check_output(
        [COMMAND[0], "-c", MEASURED, "grade", TASK, solver, "--instances", instances, "--json"],
        env=environment(),
        stderr=subprocess.DEVNULL,
    )
    seconds = time.perf_counter() - start
    grading, peak_kb = output.splitlines()
    assert [record["status"] for record in json.loads(grading)["records"]] == ["ok"] * count
    return seconds, int(peak_kb) / 1024


def launch_seconds(folder, argv):
    """Of one program in the sandbox, on one core, as in test_launch.py."""
    cores, times = os.sched_getaffinity(0), []
    job = Job(argv, {}, folder, LIMITS, readable=python_runtime()[1])
    os.sched_setaffinity(0, [max(cores)])
    with Sandbox(choose_protection(), [max(cores)], folder.parent) as sandbox:
        for _ in range(300):
            start = time.perf_counter()
            assert sandbox.run(job).exit_code == 0
            sandbox.clear()
            times.append(time.perf_counter() - start)
    os.sched_setaffinity(0, cores)
    return statistics.median(times)


@pytest.mark.parametrize("count", COUNTS)
def test_many_tiny_instances(benchmark, tmp_path, capsys, count):
    solver, instances = tmp_path / "app" / "solver", tmp_path / "instances"
    solver.parent.mkdir()
    subprocess.run(["g++", "-O2", "-xc++", "-", "-o", solver], input=SOLVER.encode(), check=True)
    generate(TASK, count=count, seed=count, size=4, out=instances)
    first_s, first_mb = timed_grade(solver, instances, count)
    seconds, peak_mb = benchmark.pedantic(timed_grade, (solver, instances, count), rounds=1)
    core_s = seconds * len(os.sched_getaffinity(0)) / count
    programs = (["/bin/true"], ["./solver", "/dev/null", "/dev/null"])
    empty, own = (core_s / launch_seconds(solver.parent, argv) for argv in programs)
    with capsys.disabled():
        print(
            f"\n{count} instances: {count / seconds:.0f} a second and {peak_mb:.1f} MB; "
            f"with the baseline not yet cached, {count / first_s:.0f} and {first_mb:.1f} MB; "
            f"an instance takes {empty:.2f} launches of an empty program, or {own:.2f} of the "
            "solver"
        )
