"""Every construction family at record size, on one thread, beside NumPy and Numba.

All sides get the same stack of arrays: copies of one object, each shuffled in a way that keeps its
value, so that no branch predictor can learn the input. Times are CPU time for one object.
"""

import statistics
import time
from fractions import Fraction

import numpy as np
import pytest

from benchmarks.construction_peers import with_numba, with_numpy
from tcsexam_fast import check, check_many
from tests.construction.kit import field_squares, read_matrix, read_rows

COPIES = 256
PEER_SECONDS = 0.3


def least_cpu_seconds(function, allowance_s=PEER_SECONDS):
    """The shortest of as many calls as fit into the allowance, but at least two; and the result."""
    times = []
    while sum(times) < allowance_s or len(times) < 2:
        start = time.thread_time()
        result = function()
        times.append(time.thread_time() - start)
    return min(times), result


def relabelled(rng, matrix):
    order = rng.permutation(len(matrix))
    return matrix[order][:, order]


def edge_list(rng, matrix):
    return np.argwhere(np.triu(relabelled(rng, matrix)))


def shuffled(rng, rows):
    return rng.permutation(rng.permutation(rows), axis=1)


def recoloured(rng, rows):
    return (rows[0] ^ rng.integers(2, dtype=np.uint8))[:: rng.choice([1, -1])]


def relettered(rng, squares):
    return np.array([rng.permutation(len(square))[square] for square in squares], np.uint8)


def mirrored(rng, network):
    return 15 - network[:, ::-1] if rng.integers(2) else network


# The task, its file, the type of its entries, and how it is shuffled.
CASES = {
    "binary-code": ("binary-code-a24-10", "n24_d10_size136.txt", np.uint8, shuffled),
    "cage": ("cage-girth", ("regularGraphs.s6", 38), np.int64, edge_list),
    "capset": ("capset-d7", "n7_size236.txt", np.uint8, shuffled),
    "circles-in-square": ("circles-in-square-n100", "n100_unit_square.txt", float, shuffled),
    "covering-code": ("covering-code-k10", "n10_r1_size122.txt", np.uint8, shuffled),
    "girth5": ("ex-c3c4-maxedges", ("n124_e629.edges.txt", 1), np.int64, edge_list),
    "kissing": ("kissing-d13", "d13_1154.txt", np.int64, shuffled),
    "mols": ("mols-n10", None, np.uint8, relettered),
    "quantum-code": ("quantum-code-25-7", "n25_k7_d5.txt", np.uint8, shuffled),
    "ramsey": ("ramsey-r55", ("r55_42some.g6", 1), np.uint8, relabelled),
    "sorting-network": ("sorting-network-size", "Sort_16_60_10.json", np.int64, mirrored),
    "spherical-code": ("spherical-code-d3-n50", "d3_n50_refined.txt", float, shuffled),
    "tsp-gap": ("tsp-gap", "20181_hard.tsp", np.int64, relabelled),
    "vdw": ("vdw-w27", "r2_k7_n3703.txt", np.uint8, recoloured),
}
FEWER_COPIES = {"kissing": 16, "tsp-gap": 2, "vdw": 32}
# These two pass their tasks' rounded records, which would time the second checker.
AS_FAMILIES = {"circles-in-square": {"radius": with_numpy.RADIUS}, "spherical-code": {}}


def stack_of(family, folder):
    task, name, entry_type, shuffle = CASES[family]
    if name is None:
        original = field_squares(23, 7)  # The size of the largest record, 7 squares of order 24.
    elif isinstance(name, tuple):
        original = read_matrix(folder / name[0], name[1])
    else:
        original = read_rows(task, folder / name)
    rng = np.random.default_rng(0)
    original = np.array(original, entry_type)
    return np.array([shuffle(rng, original) for _ in range(FEWER_COPIES.get(family, COPIES))])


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
def test_against_numpy_and_numba(benchmark, rows, shared_data, family):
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
