"""How far a solver's recorded time can be trusted: its spread, the kill, and what is charged.

The solver times itself with a clock of its own, and its runs outside the judge are the peer.
"""

import array
import gzip
import os
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.test_scanning import tables
from tcsexam_fast._host.hardware import usable_cores
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import Job
from tests.sandbox.kit import LIMITS
from tests.toy import Toy

__all__ = ["tables"]

SPREAD = "Fixed work | Cores busy | Run by | Median ms | Deviation | Slowest over median"
KILL = "Processes | Cores busy | Last alive, ms after the limit | At worst | Call over | At worst"
CHARGE = "Burden | Judge's ms an instance | Charged wall ms | Charged CPU ms | Peak MB"

# About a tenth of a second each.
FIXED_WORK = {"arithmetic": 20_000_000, "memory": 400_000}
TURNS, RUNS_A_TURN = 4, 8
MAX_SLOWDOWN = 1.25
LIMIT_S, KILLS = 0.25, 15
MAX_LATE_MS = 100
BURDENED_RUNS = 9
MAX_CHARGED_MS = 5

GRADER = """
import time

def load(instance):
    return None

def check(instance, answer):
    end = time.thread_time() + {check_s}
    while time.thread_time() < end:
        continue
    return int(answer)
"""


@pytest.fixture(scope="module")
def solver(tmp_path_factory):
    program = tmp_path_factory.mktemp("solver") / "solver"
    source = Path(__file__).with_name("timed_solver.cpp")
    subprocess.run(["g++", "-O2", "-static", source, "-o", program], check=True)
    return program


@pytest.fixture(params=["one", "all"])
def cores(request):
    return usable_cores()[: 1 if request.param == "one" else None]


def make_task(folder, content, count, check_s=0, suffix=".in"):
    toy = Toy(folder)
    toy.write("toy/grader.py", GRADER.format(check_s=check_s))
    for number in range(count):
        (toy.instances / f"{number}{suffix}").write_bytes(content)
    toy.anchors(**{str(number): {"B": 2, "K": 1} for number in range(count)})
    return toy


def bare_runs(solver, instance, core):
    """The wall time and the answer of each run."""
    os.sched_setaffinity(0, [core])
    runs = []
    for _ in range(RUNS_A_TURN):
        start = time.perf_counter()
        done = subprocess.run([solver], input=instance, capture_output=True, check=True)
        runs.append((time.perf_counter() - start, int(done.stdout)))
    return runs


@pytest.mark.parametrize("work", FIXED_WORK)
def test_spread_of_fixed_work(benchmark, tables, tmp_path, solver, cores, work):
    instance = f"{work} {FIXED_WORK[work]}".encode()
    toy = make_task(tmp_path, instance, RUNS_A_TURN * len(cores))
    runs = {"grade": [], "no judge": []}

    def run_bare():
        with ThreadPoolExecutor(len(cores)) as pool:
            for some in pool.map(lambda core: bare_runs(solver, instance, core), cores):
                runs["no judge"] += some

    def run_graded():
        records = toy.grade(solver, jobs=len(cores)).records
        runs["grade"] += [(record.wall_s, record.value) for record in records]

    benchmark.pedantic(run_graded, setup=run_bare, rounds=TURNS)
    assert [value for _, value in runs["grade"]] == [value for _, value in runs["no judge"]]
    medians = {}
    for runner, found in runs.items():
        times = [seconds for seconds, _ in found]
        median = medians[runner] = statistics.median(times)
        deviation = f"{statistics.stdev(times) / statistics.mean(times):.1%}"
        row = (work, len(cores), runner, median * 1e3, deviation, max(times) / median)
        tables[SPREAD].append(row)
    assert medians["grade"] < MAX_SLOWDOWN * medians["no judge"]


@pytest.mark.parametrize("processes", [1, 16])
def test_lateness_of_the_kill(benchmark, tables, tmp_path, solver, cores, processes):
    """The kill lies between the two figures: the solver's clock starts late, the caller's early."""
    instance = tmp_path / "instance"
    instance.write_text(f"outstay {processes}")
    (tmp_path / "app").mkdir()
    limits = replace(LIMITS, wall_s=LIMIT_S)
    job = Job([str(solver)], {}, tmp_path / "app", limits, readable=(solver.parent,))
    alive_ms, over_ms = [], []

    def outstay(number):
        beats = tmp_path / f"beats-{number}"
        with machine.lease(1) as sandbox:
            sandbox.run(replace(job, argv=["/bin/true"]))  # The launcher is up from here on.
            sandbox.clear()
            start = time.perf_counter()
            usage = sandbox.run(replace(job, stdin=instance, stdout=beats))
            over_ms.append((time.perf_counter() - start - LIMIT_S) * 1e3)
            sandbox.clear()
        assert usage.ending == "timeout"
        times = array.array("d", beats.read_bytes())
        assert len(times) == processes
        alive_ms.append((max(times) - LIMIT_S) * 1e3)

    with LocalExecutor() as machine:
        benchmark.pedantic(machine.each, (outstay, range(KILLS * len(cores)), len(cores)))
    figures = [pick(each) for each in (alive_ms, over_ms) for pick in (statistics.median, max)]
    tables[KILL].append((processes, len(cores), *figures))
    assert min(over_ms) >= 0 and max(alive_ms) < MAX_LATE_MS


@pytest.mark.parametrize(
    "burden", ["none", "a slow grader", "50 MB to unpack", "a judge that holds 1 GB"]
)
def test_the_judges_work_is_not_charged(benchmark, tables, tmp_path, solver, burden):
    """What is charged is the recorded time less the solver's own: its loading and its exit."""
    instance, options = b"arithmetic 1000\n", {}
    if burden == "a slow grader":
        options = {"check_s": 0.1}
    elif burden == "50 MB to unpack":
        instance, options = gzip.compress(instance + b"\n" * 50_000_000), {"suffix": ".in.gz"}
    held = b"x" * (1 << 30 if burden == "a judge that holds 1 GB" else 0)
    toy = make_task(tmp_path, instance, BURDENED_RUNS, **options)
    start = time.perf_counter()
    records = benchmark.pedantic(toy.grade, (solver,), {"jobs": 1}).records
    judge_ms = (time.perf_counter() - start) / BURDENED_RUNS * 1e3
    del held
    assert [record.status for record in records] == ["ok"] * BURDENED_RUNS
    wall_ms = statistics.median(each.wall_s - float(each.stderr) for each in records) * 1e3
    cpu_ms = statistics.median(each.cpu_s - float(each.stderr) for each in records) * 1e3
    peak_mb = max(record.peak_mb for record in records)
    tables[CHARGE].append((burden, judge_ms, wall_ms, cpu_ms, peak_mb))
    assert max(wall_ms, cpu_ms) < MAX_CHARGED_MS and peak_mb < 10
