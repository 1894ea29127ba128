"""A warm verdict on a Lean file beside plain `lean` on the same file, and a batch on two cores.

The two sides of each ratio take turns, so that a busy machine slows them alike.
"""

import os
import statistics
import subprocess
import time

import pytest

from tcsexam_fast import check, check_many
from tests.proof.kit import solution

TASKS = [
    "greedy-change",
    "insertion-sort",
    "stack-compiler",
    "decision-tree-depth",
    "golomb-ruler-10",
]
ROUNDS = 7
MAX_TIMES_LEAN = 4
BATCH_SIZE = 12
BATCH_ROUNDS = 3
LEAST_GAIN = 1.6


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@pytest.mark.parametrize("task", TASKS)
def test_warm_verdict(benchmark, need_program, save_ratio, capsys, task):
    command = [need_program("lean"), solution(task)]
    lean_times = []

    def run_lean():
        lean_times.append(seconds(lambda: subprocess.run(command, check=True, capture_output=True)))

    def judge():
        assert check(task, solution(task)).reward == 1

    judge()
    benchmark.pedantic(judge, setup=run_lean, rounds=ROUNDS)
    if benchmark.disabled:
        return
    ours_s, lean_s = benchmark.stats.stats.median, statistics.median(lean_times)
    benchmark.extra_info.update(lean_s=lean_s, ratio=ours_s / lean_s)
    # Any verdict has to compile the file, so this peer is also the ceiling.
    save_ratio("Lean proofs", "lean merely compiling the file", task, *[lean_s / ours_s] * 2)
    with capsys.disabled():
        print(f"\n{task}: {ours_s:.2f} s, {ours_s / lean_s:.2f} times lean's {lean_s:.2f} s")
    assert ours_s <= MAX_TIMES_LEAN * lean_s


def test_batch_on_two_cores(benchmark, need_program, capsys):
    need_program("lean")
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        pytest.skip("needs two cores")
    task = "insertion-sort"
    one_core_times = []

    def batch(num_cores):
        os.sched_setaffinity(0, cores[:num_cores])
        try:
            assert all(verdict.ok for verdict in check_many(task, [solution(task)] * BATCH_SIZE))
        finally:
            os.sched_setaffinity(0, cores)

    assert check(task, solution(task)).ok
    benchmark.pedantic(
        lambda: batch(2),
        setup=lambda: one_core_times.append(seconds(lambda: batch(1))),
        rounds=BATCH_ROUNDS,
    )
    if benchmark.disabled:
        return
    one_core_s = statistics.median(one_core_times)
    gain = one_core_s / benchmark.stats.stats.median
    benchmark.extra_info.update(one_core_s=one_core_s, gain=gain)
    with capsys.disabled():
        print(
            f"\n{BATCH_SIZE} proofs: {one_core_s:.1f} s on one core, {gain:.2f} times faster on two"
        )
    assert gain >= LEAST_GAIN
