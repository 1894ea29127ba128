"""Equivalence checking on circuits of unlike structure, on one thread, beside the newest ABC.

Each side has 10 s for a pair. ABC's time is its fastest mode that proves the pair, less its
start-up. It is not run on the generated multipliers, since it decides none of even 16 bits.
"""

import statistics
import time

import pytest

from benchmarks.berkeley_abc import Abc
from tcsexam_fast import cec
from tests.cec import datapaths
from tests.circuits.plain import binary

LIMIT_S = 10
MIN_DECIDED = 15
SPEED_GOAL = 6
GOALS_S = {64: 1, 128: 10}
NUM_MULTIPLIERS = 12


def seconds_to_decide(a, b, expected="equivalent"):
    start = time.perf_counter()
    status = cec(a, b, threads=1, timeout=LIMIT_S, match="position").status
    assert status in (expected, "undecided")
    return time.perf_counter() - start if status == expected else None


def show(capsys, header, rows):
    def cell(value):
        return f"{value:.3f}" if isinstance(value, float) else str(value or "-")

    with capsys.disabled():
        print("\n", *(f"| {' | '.join(map(cell, row))} |" for row in (header, *rows)), sep="\n")


def test_varied_pairs(benchmark, shared_data, need_program, capsys):
    abc = Abc(need_program("yosys-abc"))

    def measure(a):
        name = a.name.removesuffix("-a.aig")
        b = a.with_name(f"{name}-b.aig")
        if name.startswith("faulty"):
            return name, seconds_to_decide(a, b, "different"), None
        peer = abc.fastest(a, b, LIMIT_S)
        return name, seconds_to_decide(a, b), peer and peer.seconds

    paths = sorted(shared_data.glob("cec/varied/*-a.aig"))
    rows = benchmark.pedantic(lambda: [measure(path) for path in paths])
    show(capsys, ["Pair", "Ours, s", f"{abc.version}, s"], rows)
    ratios = [peer / (ours or LIMIT_S) for _, ours, peer in rows if peer]
    assert sum(ours is not None for _, ours, _ in rows) >= MIN_DECIDED
    assert min(ratios) >= 1 and statistics.geometric_mean(ratios) >= SPEED_GOAL


@pytest.mark.parametrize("width", GOALS_S)
def test_unlike_multipliers(benchmark, capsys, width):
    def measure(seed):
        pair = map(binary, datapaths.pair("product", width, seed, shuffle=True))
        return *datapaths.architectures_of(seed), seconds_to_decide(*pair)

    rows = benchmark.pedantic(lambda: [measure(seed) for seed in range(NUM_MULTIPLIERS)])
    show(capsys, [f"{width} bits", "Against", "s"], rows)
    assert all(seconds and seconds <= GOALS_S[width] for *_, seconds in rows)
