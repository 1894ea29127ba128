"""How checking compares with merely reading numbers, and how it grows with cores and with size.

Every check reads the instance and the answer from files and parses them afresh. Each test adds a
row to a table, which is printed at the end with its target. Work on one thread is timed by the
process's CPU time, the kernel's share included, and batches by the wall clock.
"""

import json
import math
import os
import subprocess
import sys
import time
from collections import defaultdict

import numpy as np
import pytest

from benchmarks.test_solver_graders import best_seconds, write_large
from tcsexam_fast import check
from tcsexam_fast._bench.ceilings import INTEGERS
from tcsexam_fast._verify.answers.task import find_solver_task
from tests.solver.kit import SOLVER_TASKS

LOADTXT = "Task | MB | MB/s | loadtxt MB/s | Times loadtxt | Target | Of the ceiling"
BATCH = "Batch | Requests | Requests/s, one core | Two cores | Gain (target 1.7) | Two processes"
GROWTH = "Task | MB | Large MB | MB/s | Large MB/s | Growth of time a byte | Peak memory / files"

# The columns of numbers in an edge line, and the target: 3 where a pass over the edges checks the
# answer, 1 where adjacency lists are built.
EDGE_LISTS = {
    "maxcut-mqlib": (None, 3),
    "coloring-dimacs": ((1, 2), 3),
    "maxclique-dimacs": ((1, 2), 3),
    "vc-pace2019": (None, 3),
    "ds-pace2025": (None, 3),
    "ce-pace2021": (None, 1),
    "oscm-pace2024": (None, 1),
    "tw-heuristic": (None, 1),
}
# These decide equivalence, which takes more than linear time.
NOT_SCANS = {"aig-minimize", "logic-syn-iwls2023", "sygus-comp"}
GROWTH_FACTOR = 10

# Prints by how many kilobytes one check raises the peak memory of a process that is ready for it.
PEAK_SCRIPT = """
import json, re, sys
from pathlib import Path
from tcsexam_fast import check

def kilobytes(field):
    return int(re.search(field + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

task, files, answer = json.loads(sys.argv[1])
check(task, (b"",) * len(files), b"")
before = kilobytes("VmRSS")
assert check(task, tuple(files), tuple(answer), threads=1).ok
print(kilobytes("VmHWM") - before)
"""


@pytest.fixture(scope="module")
def tables(pytestconfig):
    rows_by_heading = defaultdict(list)
    yield rows_by_heading
    with pytestconfig.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
        for heading, rows in rows_by_heading.items():
            print(f"\n\n| {heading} |\n|---{'|--:' * heading.count('|')}|")
            print("\n".join(f"| {' | '.join(map(cell, row))} |" for row in rows))


def cell(value):
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0f}" if value >= 100 else f"{value:.2f}"


def megabytes(*groups):
    return sum(path.stat().st_size for paths in groups for path in paths) / 1e6


@pytest.mark.parametrize("task", EDGE_LISTS)
@pytest.mark.benchmark(max_time=0.5, min_rounds=3, timer=time.process_time)
def test_against_loadtxt(benchmark, tables, save_ratio, ceilings, tmp_path, task):
    columns, target = EDGE_LISTS[task]
    files, answer = write_large(task, tmp_path)
    peer_s, edges = best_seconds(
        lambda: np.loadtxt(files[0], dtype=np.int32, skiprows=1, usecols=columns),
        clock=time.process_time,
    )
    assert len(edges) == files[0].read_bytes().count(b"\n") - 1
    assert benchmark(check, task, files, answer, threads=1).ok
    size = megabytes(files, answer)
    speed, peer_speed = size / benchmark.stats.stats.min, megabytes(files) / peer_s
    ratio, share = speed / peer_speed, speed / ceilings[INTEGERS]
    save_ratio("Graph answers", "numpy.loadtxt merely reading the graph", task, ratio, share)
    row = (task, size, speed, peer_speed, ratio, target, f"{share:.0%}")
    tables[LOADTXT].append(row)
    benchmark.extra_info["row"] = row


@pytest.mark.parametrize(
    ("name", "size", "num_instances", "num_requests"),
    [
        ("large instances, each parsed afresh", 200_000, 8, 600),
        ("many answers to one large instance", 200_000, 1, 2500),
        ("smaller instances, each parsed afresh", 20_000, 8, 5000),
    ],
    ids=["large", "shared", "small"],
)
def test_batch_on_two_cores(benchmark, tables, tmp_path, name, size, num_instances, num_requests):
    """The whole command is timed, its start included.

    Two commands, each with a core and half of the requests, show what gain the machine can give.
    """
    task = "vc-pace2019"
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        pytest.skip("needs two cores")
    (instance,), (answer,) = write_large(task, tmp_path, size)
    copies = [tmp_path / f"copy-{number}" for number in range(num_instances)]
    for copy in copies:
        copy.write_bytes(instance.read_bytes())
    requests = (
        {"task": task, "instance": str(copies[at % num_instances]), "answer": str(answer), "id": at}
        for at in range(num_requests)
    )
    batch = tmp_path / "batch.jsonl"
    batch.write_text("\n".join(map(json.dumps, requests)))

    def run_on(num_cores):
        with open(tmp_path / f"verdicts-{num_cores}", "wb") as output:
            subprocess.run(
                [sys.executable, "-m", "tcsexam_fast", "check", "--batch", batch],
                stdout=output,
                check=True,
                preexec_fn=lambda: os.sched_setaffinity(0, cores[:num_cores]),
            )

    lines = batch.read_text().splitlines()
    (tmp_path / "half.jsonl").write_text("\n".join(lines[: num_requests // 2]))
    apart_times = []

    def run_apart():
        start = time.perf_counter()
        processes = [
            subprocess.Popen(
                [sys.executable, "-m", "tcsexam_fast", "check", "--batch", tmp_path / "half.jsonl"],
                stdout=subprocess.DEVNULL,
                preexec_fn=lambda core=core: os.sched_setaffinity(0, [core]),
            )
            for core in cores[:2]
        ]
        assert [process.wait() for process in processes] == [0, 0]
        apart_times.append(time.perf_counter() - start)

    one_core_s = min(best_seconds(lambda: run_on(1), budget_s=0.1)[0] for _ in range(2))
    benchmark.pedantic(lambda: run_on(2), setup=run_apart, rounds=2)
    expected = check(task, instance, answer).value
    for num_cores in (1, 2):
        verdicts = map(json.loads, (tmp_path / f"verdicts-{num_cores}").read_text().splitlines())
        found = [(verdict["id"], verdict["value"]) for verdict in verdicts]
        assert found == [(at, expected) for at in range(num_requests)]
    two_cores_s = benchmark.stats.stats.min
    rates = (num_requests / one_core_s, num_requests / two_cores_s)
    row = (name, num_requests, *rates, one_core_s / two_cores_s, one_core_s / min(apart_times))
    tables[BATCH].append(row)
    benchmark.extra_info["row"] = row


def sizes_to_compare(task, folder):
    """Two values of --size whose files differ about tenfold, from `large_size` up if allowed."""
    rules = find_solver_task(task).generator
    probes = (max(rules.min_size, rules.large_size // 4), rules.large_size)
    low, high = (megabytes(*write_large(task, folder, size)) for size in probes)
    exponent = max(1, round(math.log(high / low, probes[1] / probes[0])))
    step = GROWTH_FACTOR ** (1 / exponent)
    large = min(rules.max_size, round(rules.large_size * step))
    return max(rules.min_size, round(large / step)), large


@pytest.mark.parametrize("task", [task for task in SOLVER_TASKS if task not in NOT_SCANS])
@pytest.mark.benchmark(timer=time.process_time)
def test_time_and_memory_at_ten_times_the_size(benchmark, tables, tmp_path, task):
    """Linear time shows as a growth near 1, plus what the processor's caches no longer hold."""
    usual, large = (write_large(task, tmp_path, size) for size in sizes_to_compare(task, tmp_path))
    usual_s, verdict = best_seconds(lambda: check(task, *usual, threads=1), 0.3, time.process_time)
    assert verdict.ok
    assert benchmark.pedantic(check, (task, *large), {"threads": 1}, rounds=3).ok
    request = json.dumps([task, *large], default=str)
    peak_mb = int(subprocess.check_output([sys.executable, "-c", PEAK_SCRIPT, request])) * 1024e-6

    sizes = (megabytes(*usual), megabytes(*large))
    speeds = (sizes[0] / usual_s, sizes[1] / benchmark.stats.stats.min)
    row = (task, *sizes, *speeds, speeds[0] / speeds[1], peak_mb / sizes[1])
    tables[GROWTH].append(row)
    benchmark.extra_info["row"] = row
    for path in tmp_path.iterdir():
        path.unlink()
