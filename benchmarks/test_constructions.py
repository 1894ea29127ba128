"""Every construction family at record size, on one thread, beside NumPy and Numba.

All sides get the same stack of arrays: copies of one object, each shuffled in a way that keeps its
value, so that no branch predictor can learn the input. Times are CPU time for one object. The
ceiling is to look at each byte of the array once, which is far less than most checks have to do.
"""

import statistics
import time
from fractions import Fraction

import numpy as np
import pytest

from benchmarks.construction_peers import with_numba, with_numpy
from tcsexam_fast import check, check_many
from tcsexam_fast._bench.ceilings import BYTES
from tests.construction.kit import RECIPES, read_matrix, read_rows

PEER_SECONDS = 0.3


def least_cpu_seconds(function, budget_s=PEER_SECONDS):
    """The shortest of as many calls as fit into the budget, but at least two; and the result."""
    times = []
    while sum(times) < budget_s or len(times) < 2:
        start = time.thread_time()
        result = function()
        times.append(time.thread_time() - start)
    return min(times), result


# The task and the file of its record. The recipe's own squares have the size of the largest record.
CASES = {
    "binary-code": ("binary-code-a24-10", "n24_d10_size136.txt"),
    "cage": ("cage-girth", ("regularGraphs.s6", 38)),
    "capset": ("capset-d7", "n7_size236.txt"),
    "circles-in-square": ("circles-in-square-n100", "n100_unit_square.txt"),
    "covering-code": ("covering-code-k10", "n10_r1_size122.txt"),
    "girth5": ("ex-c3c4-maxedges", ("n124_e629.edges.txt", 1)),
    "kissing": ("kissing-d13", "d13_1154.txt"),
    "mols": ("mols-n10", None),
    "quantum-code": ("quantum-code-25-7", "n25_k7_d5.txt"),
    "ramsey": ("ramsey-r55", ("r55_42some.g6", 1)),
    "sorting-network": ("sorting-network-size", "Sort_16_60_10.json"),
    "spherical-code": ("spherical-code-d3-n50", "d3_n50_refined.txt"),
    "tsp-gap": ("tsp-gap", "20181_hard.tsp"),
    "vdw": ("vdw-w27", "r2_k7_n3703.txt"),
}
AS_EDGE_LISTS = {"cage", "girth5"}
# These two pass their tasks' rounded records, which would time the second checker.
AS_FAMILIES = {"circles-in-square": {"radius": with_numpy.RADIUS}, "spherical-code": {}}


def stack_of(family, folder):
    task, name = CASES[family]
    if isinstance(name, tuple):
        matrix = read_matrix(folder / name[0], name[1])
        record = np.argwhere(np.triu(matrix)) if family in AS_EDGE_LISTS else matrix
    else:
        record = name and read_rows(task, folder / name)
    return RECIPES[family].stack(record)


@pytest.fixture(scope="module")
def rows(pytestconfig):
    table = {}
    yield table
    with pytestconfig.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
        print("\n\n| Family | In a stack, µs | One call, µs | NumPy, µs | Numba, µs", end="")
        print(" | Times NumPy | Times Numba |\n|---|--:|--:|--:|--:|--:|--:|")
        for family, (ours, single, numpy_s, numba_s) in table.items():
            times = " | ".join(f"{each * 1e6:.2f}" for each in (ours, single, numpy_s, numba_s))
            print(f"| {family} | {times} | {numpy_s / ours:.1f} | {numba_s / ours:.2f} |")
        for name, column in (("NumPy", 2), ("Numba", 3)) if table else ():
            mean = statistics.geometric_mean(row[column] / row[0] for row in table.values())
            print(f"\nGeometric mean: {mean:.2f} times {name}")


@pytest.mark.parametrize("family", CASES)
@pytest.mark.benchmark(max_time=0.3, min_rounds=3, timer=time.thread_time)
def test_against_numpy_and_numba(benchmark, rows, save_ratio, ceilings, shared_data, family):
    stack = stack_of(family, shared_data / "construction" / family)
    task, params = (
        (family, AS_FAMILIES[family]) if family in AS_FAMILIES else (CASES[family][0], None)
    )
    verdicts = benchmark(check_many, task, stack, params=params, threads=1)
    assert all(verdict.ok for verdict in verdicts)
    single_s, singles = least_cpu_seconds(
        lambda: [check(task, each, params=params) for each in stack]
    )
    assert singles == verdicts

    name = family.replace("-", "_")
    numpy_check, numba_check = (
        getattr(with_numpy, name),
        with_numba.over_stack(getattr(with_numba, name)),
    )
    numba_check(stack[:1])
    numpy_s, numpy_values = least_cpu_seconds(lambda: [numpy_check(each) for each in stack])
    numba_s, numba_values = least_cpu_seconds(lambda: numba_check(stack))
    values = [verdict.value for verdict in verdicts]
    if family == "tsp-gap":
        values = [Fraction(each.exact) * Fraction(each.reason.split()[-1]) for each in verdicts]
    assert numpy_values == list(numba_values) == values

    seconds = (benchmark.stats.stats.min, single_s, numpy_s, numba_s)
    rows[family] = benchmark.extra_info["row"] = [each / len(stack) for each in seconds]
    share = stack.nbytes / 1e6 / ceilings[BYTES] / seconds[0]
    for peer, peer_s in (("NumPy", numpy_s), ("tuned Numba", numba_s)):
        save_ratio("Constructions", peer, family, peer_s / seconds[0], share)
