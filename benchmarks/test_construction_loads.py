"""Ramsey graphs beside NetworkX, the gain from a second core, and the heaviest checks."""

import subprocess
import time

import networkx as nx
import numpy as np
import pytest
from tcsexam_fast._constructions.quantum_code import random_stabilizer

from benchmarks.test_constructions import least_cpu_seconds
from tcsexam_fast import check, check_many
from tests.cli import COMMAND, environment
from tests.construction.kit import bubble_sort, read_matrix, three_paths

FILE_COPIES = 600
RAMSEY = ("R(5,5) colourings from graph6", "NetworkX")


@pytest.fixture(scope="module")
def report(pytestconfig):
    lines = []
    yield lines.append
    with pytestconfig.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
        print("\n", *lines, sep="\n")


@pytest.fixture(scope="module")
def data(shared_data):
    return shared_data / "construction"


@pytest.fixture(scope="module")
def colourings(data):
    return data / "ramsey" / "r55_42some.g6"


@pytest.fixture(scope="module")
def networkx_s(colourings):
    """For one graph, from its line of graph6."""

    def is_valid(line):
        graph = nx.from_graph6_bytes(line)
        return all(
            max(map(len, nx.find_cliques(each))) < 5 for each in (graph, nx.complement(graph))
        )

    lines = colourings.read_bytes().split()[::8]
    seconds, valid = least_cpu_seconds(lambda: all(map(is_valid, lines)))
    assert valid
    return seconds / len(lines)


@pytest.mark.benchmark(max_time=0.3, timer=time.thread_time)
def test_the_328_colourings(benchmark, report, save_ratio, colourings, networkx_s):
    verdicts = benchmark(check_many, "ramsey-r55", colourings, threads=1)
    assert [verdict.value for verdict in verdicts] == [42] * 328
    seconds = benchmark.stats.stats.min / len(verdicts)
    save_ratio(*RAMSEY, "check_many", networkx_s / seconds)
    report(
        f"R(5,5) through check_many, one thread: {seconds * 1e6:.2f} µs a graph, "
        f"{networkx_s / seconds:.0f} times NetworkX ({networkx_s * 1e3:.1f} ms)"
    )


def test_a_large_file_at_the_command_line(
    benchmark, report, save_ratio, colourings, networkx_s, tmp_path
):
    path = tmp_path / "many.g6"
    path.write_bytes(colourings.read_bytes() * FILE_COPIES)
    words = [*COMMAND, "check", "ramsey-r55", path, "--threads", "1"]
    options = {"env": environment(), "capture_output": True, "check": True}
    done = benchmark.pedantic(subprocess.run, (words,), options, rounds=2)
    count = 328 * FILE_COPIES
    assert done.stdout.count(b"ok: value 42") == count
    seconds = benchmark.stats.stats.min / count
    save_ratio(*RAMSEY, "command line", networkx_s / seconds)
    report(
        f"{count} graphs at the command line, one thread, start-up included: "
        f"{seconds * 1e6:.2f} µs a graph, {networkx_s / seconds:.0f} times NetworkX"
    )


def test_two_cores(benchmark, report, colourings):
    graphs = [read_matrix(colourings, number) for number in range(1, 329)]
    stack = np.array(graphs * 50)
    alone_s = []
    for _ in range(10):
        start = time.perf_counter()
        alone = check_many("ramsey-r55", stack, threads=1)
        alone_s.append(time.perf_counter() - start)
    assert benchmark(check_many, "ramsey-r55", stack, threads=2) == alone
    gain = min(alone_s) / benchmark.stats.stats.min
    report(f"A stack of {len(stack)} on two cores: {gain:.2f} times one")


def transposition_sort(wires):
    return [(low, low + 1) for turn in range(wires) for low in range(turn % 2, wires - 1, 2)]


def hard_networks():
    """Sorting networks of 32 wires and at most 500 comparators that prune their outputs late."""
    rng = np.random.default_rng(0)
    merging = [(wire, wire ^ 1 << bit) for bit in range(4, -1, -1) for wire in range(32)]
    folding = [(wire, wire ^ (2 << bit) - 1) for bit in range(4, -1, -1) for wire in range(32)]
    balanced = [(low, high) for low, high in folding if low < high] * 5
    pairs = [(wire, wire + 1) for wire in range(0, 32, 2)]
    chain = [(wire, wire + 2) for wire in range(0, 30, 2)]
    noise = [
        tuple(sorted(pair)) for pair in rng.permuted([range(32)] * 100, axis=1)[:, :2].tolist()
    ]
    return {
        "bubble sort": bubble_sort(32),
        "transposition sort": transposition_sort(32),
        "selection sort": [(low, high) for low in range(32) for high in range(low + 1, 32)],
        "random start": noise + balanced,
        "chained pairs": pairs + chain + chain[::-1] + balanced,
        "stars": [(0, wire) for wire in range(1, 32)]
        + [(w, w + 1) for w in range(30, -1, -1)]
        + balanced,
        "bitonic start": [(low, high) for low, high in merging if low < high] + balanced,
    }


def heavy_cases(data):
    cases = {
        "R(3,10) on 39 vertices": ("ramsey-r3-10", data / "ramsey/r310_39_exoo.matrix.txt", 39),
        "[[25,1,9]] code": ("quantum-code", data / "quantum-code/n25_k1_d9_concatenated.txt", 9),
        "[[25,1,7]] random code": ("quantum-code", code_of_distance_seven(), 7),
        "gap of 20 cities": ("tsp-gap", data / "tsp-gap/20181_hard.tsp", 200 / 161),
        "gap of 20 cities, 80-bit costs": (
            "rectilinear-tsp-gap",
            [(x * 2**75 + x * x, 0) for x in range(20)],
            1,
        ),
        "gap of a graph on 20 vertices": ("graph-tsp-gap", three_paths(7), 26 / 21),
        "record network of 32 inputs": (
            "sorting-network",
            data / "sorting-network/Sort_32_185_14.json",
            185,
        ),
        "(3,20) graph on 6048 vertices": (
            "cage",
            (data / "cage/regularGraphs.s6").read_bytes().split()[51],
            6048,
        ),
    }
    for name, network in hard_networks().items():
        cases[f"32 inputs, {name}"] = ("sorting-network", np.array(network), len(network))
    return cases


def code_of_distance_seven():
    """No [[25,7,7]] code is known. This one takes the same search: all errors up to weight 3."""
    rng = np.random.default_rng(0)
    while check("quantum-code", code := random_stabilizer(rng, 25, 24)).value != 7:
        continue
    return code


def test_the_heavy_ones(report, data):
    for name, (task, witness, value) in heavy_cases(data).items():
        seconds, verdict = least_cpu_seconds(lambda: check(task, witness), 0.05)  # noqa: B023
        assert verdict.value == value, name
        report(f"{name}: {seconds * 1e3:.2f} ms")
