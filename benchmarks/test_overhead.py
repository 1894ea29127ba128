"""What a small check costs: within a Python program, and as a command that starts cold.

The two sides of each ratio take turns, so that a busy machine slows them alike.
"""

import dataclasses
import json
import os
import statistics
import subprocess
import sys
import time
import timeit

import numpy as np
import pytest

from tcsexam_fast import check, load_instance, tasks

CALLS = 1000
CALL_ROUNDS = 30
MAX_MICROSECONDS = 20
MAX_TIMES_DUMPS = 10
COLD_ROUNDS = 11
MAX_TIMES_NUMPY = 1.5

PACKING = b"3 10  6 4 7"
SMALL_CHECKS = {
    "accepted answer": ("bpp-bpplib", PACKING, b"2  1 1 2", "ok"),
    "rejected answer": ("bpp-bpplib", PACKING, b"1  1 1 1", "invalid"),
    "accepted array": ("capset", None, np.array([[0, 0], [0, 1], [1, 0]]), "ok"),
    "rejected array": ("capset", None, np.array([[0, 0], [0, 1], [0, 2]]), "invalid"),
}
SMALL_FILES = {
    "bpp-bpplib": ("samples/sample.txt", "samples/valid.txt"),
    "capset-d7": ("baseline.txt",),
    "circles-in-square-n100": ("baseline.txt",),
    "ramsey-r55": ("baseline.txt",),
}


@pytest.mark.parametrize("case", SMALL_CHECKS)
def test_warm_call(benchmark, capsys, case):
    """The whole call counts as overhead, the grader's own work included."""
    task, instance, answer, status = SMALL_CHECKS[case]
    arguments = (load_instance(task, instance), answer) if instance else (answer,)
    verdict = check(task, *arguments)
    assert verdict.status == status
    fields = dataclasses.asdict(verdict)
    dumps_times = []
    benchmark.pedantic(
        lambda: timeit.timeit(lambda: check(task, *arguments), number=CALLS),
        setup=lambda: dumps_times.append(timeit.timeit(lambda: json.dumps(fields), number=CALLS)),
        rounds=CALL_ROUNDS,
    )
    if benchmark.disabled:
        return
    ours_us = benchmark.stats.stats.median / CALLS * 1e6
    dumps_us = statistics.median(dumps_times) / CALLS * 1e6
    benchmark.extra_info.update(ours_us=ours_us, dumps_us=dumps_us, ratio=ours_us / dumps_us)
    with capsys.disabled():
        print(f"\n{case}: {ours_us:.1f} µs, {ours_us / dumps_us:.1f} times json.dumps")
    assert ours_us <= max(MAX_MICROSECONDS, MAX_TIMES_DUMPS * dumps_us)


@pytest.fixture(scope="module")
def run_python(tmp_path_factory):
    """Both sides have their bytecode, as after `pip install`, from their first run on."""
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(tmp_path_factory.mktemp("bytecode"))}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    return lambda *words: subprocess.check_output([sys.executable, *words], env=environment)


@pytest.mark.parametrize("task", SMALL_FILES)
def test_cold_command(benchmark, capsys, run_python, task):
    files = [tasks(task).folder / name for name in SMALL_FILES[task]]
    numpy_times = []

    def import_numpy():
        start = time.perf_counter()
        run_python("-c", "import numpy")
        numpy_times.append(time.perf_counter() - start)

    def command():
        assert run_python("-m", "tcsexam_fast", "check", task, *files).startswith(b"ok")

    benchmark.pedantic(command, setup=import_numpy, rounds=COLD_ROUNDS, warmup_rounds=1)
    if benchmark.disabled:
        return
    ours_s, numpy_s = benchmark.stats.stats.median, statistics.median(numpy_times[1:])
    benchmark.extra_info.update(numpy_s=numpy_s, ratio=ours_s / numpy_s)
    with capsys.disabled():
        print(f"\n{task}: {ours_s * 1000:.0f} ms, {ours_s / numpy_s:.2f} times importing NumPy")
    assert ours_s <= MAX_TIMES_NUMPY * numpy_s
