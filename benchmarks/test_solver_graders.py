"""Every solver grader beside its plain Python checker, on one large generated instance each.

Both sides read the instance and the answer from files and parse them afresh, on one thread. The
ceiling is to read as many bytes of integers and only convert them.
"""

import statistics
import time

import pytest

from tcsexam_fast import check
from tcsexam_fast._bench.ceilings import INTEGERS
from tcsexam_fast._bench.files import write_solved
from tcsexam_fast._verify.answers.task import find_solver_task
from tests.solver.kit import SOLVER_TASKS, plain_value

PEER_SECONDS = 1.0


def write_large(task, folder, size=None):
    return write_solved(find_solver_task(task), folder, size)


def best_seconds(function, budget_s=PEER_SECONDS, clock=time.perf_counter):
    """The shortest of as many calls as fit into the budget, and the function's result."""
    times = []
    while sum(times) < budget_s:
        start = clock()
        result = function()
        times.append(clock() - start)
    return min(times), result


@pytest.fixture(scope="module")
def ratios(pytestconfig):
    rows = {}
    yield rows
    with pytestconfig.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
        print("\n\n| Task | MB | MB/s | Checks/s | Times plain Python | Of the ceiling |")
        print("|---|--:|--:|--:|--:|--:|")
        for task, (megabytes, seconds, share, ratio) in rows.items():
            speeds = f"{megabytes / seconds:.0f} | {1 / seconds:.0f}"
            print(f"| {task} | {megabytes:.2f} | {speeds} | {ratio:.1f} | {share:.0%} |")
        mean = statistics.geometric_mean(ratio for *_, ratio in rows.values())
        print(f"\nGeometric mean: {mean:.1f} times plain Python")


@pytest.mark.parametrize("task", SOLVER_TASKS)
@pytest.mark.benchmark(max_time=0.3, min_rounds=3)
def test_against_plain_python(benchmark, ratios, save_ratio, ceilings, tmp_path, task):
    files, answer = write_large(task, tmp_path)
    peer_s, expected = best_seconds(
        lambda: plain_value(
            task, [path.read_bytes() for path in files], [path.read_bytes() for path in answer]
        )
    )
    verdict = benchmark(check, task, files, answer, threads=1)
    assert (verdict.status, verdict.value) == ("ok", expected)
    seconds = benchmark.stats.stats.min
    megabytes = sum(path.stat().st_size for path in files + answer) / 1e6
    share = megabytes / seconds / ceilings[INTEGERS]
    ratios[task] = benchmark.extra_info["row"] = (megabytes, seconds, share, peer_s / seconds)
    save_ratio("Solver answers", "a plain Python checker", task, peer_s / seconds, share)
