"""Equivalence checking on circuits of unlike structure, on one thread, beside the newest ABC.

Each side has 10 s for a pair. ABC's time is its fastest mode that proves the pair, less its
start-up. It is not run on the generated multipliers, since it decides none of even 16 bits.
"""

import statistics
import subprocess
import time

import pytest

from benchmarks.berkeley_abc import Abc
from benchmarks.cec_timing import MIN_COUNTED_S, best_seconds
from tcsexam_fast import cec
from tests.cec import datapaths
from tests.circuits.plain import binary

LIMIT_S = 10
MIN_DECIDED = 15
SPEED_GOAL = 6
GOALS_S = {64: 1, 128: 10}
NUM_MULTIPLIERS = 12
MIN_THREADED_S = 0.5
TWO_THREADS_GOAL = 1.6
MANY_CORES = 16

REWRITTEN = [
    "arbiter",
    "bar",
    "div",
    "max",
    "mem_ctrl",
    "multiplier",
    "sin",
    "sqrt",
    "square",
    "voter",
]
ABC_SCRIPTS = {
    "balanced": "if -g; strash; if -g; strash; dch; if -g; strash",
    "resubstituted": "dch; if -K 6 -a; mfs2; strash; dc2; if -K 4 -a; mfs; strash",
}
YOSYS_WIDTH = 24
YOSYS_FLOWS = ("default", "unoptimised kogge-stone")


def seconds_to_decide(a, b, expected="equivalent"):
    return best_seconds(a, b, expected, threads=1, timeout=LIMIT_S, match="position")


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


def test_synthesised_pairs(benchmark, shared_data, need_program, tmp_path, capsys):
    """Ratios count the pairs on which ABC needs 0.1 s or more."""
    program = need_program("yosys-abc")
    abc = Abc(program)

    def pairs():
        for name in REWRITTEN:
            a = shared_data / "cec" / "original" / f"{name}.aig"
            for label, script in ABC_SCRIPTS.items():
                b = tmp_path / f"{name}-{label}.aig"
                command = f'read "{a}"; {script}; write_aiger "{b}"'
                subprocess.run([program, "-q", command], check=True, capture_output=True)
                yield b.stem, a, b
        for design in datapaths.VERILOG:
            made = (
                datapaths.synthesised(need_program("yosys"), design, YOSYS_WIDTH, flow, tmp_path)
                for flow in YOSYS_FLOWS
            )
            yield f"yosys-{design}", *made

    def measure(name, a, b):
        peer = abc.fastest(a, b, LIMIT_S, "&cec -y")
        return name, seconds_to_decide(a, b), peer and peer.seconds

    rows = benchmark.pedantic(lambda: [measure(*pair) for pair in pairs()])
    ratios = [peer / (ours or LIMIT_S) for _, ours, peer in rows if (peer or 0) >= MIN_COUNTED_S]
    mean = statistics.geometric_mean(ratios)
    show(capsys, ["Pair", "Ours, s", f"{abc.version}, s"], [*rows, ("Mean ratio", mean, None)])
    assert min(ratios) >= 1 and mean >= SPEED_GOAL


@pytest.mark.parametrize("width", GOALS_S)
def test_unlike_multipliers(benchmark, capsys, width):
    def measure(seed):
        pair = map(binary, datapaths.pair("product", width, seed, shuffle=True))
        return *datapaths.architectures_of(seed), seconds_to_decide(*pair)

    rows = benchmark.pedantic(lambda: [measure(seed) for seed in range(NUM_MULTIPLIERS)])
    show(capsys, [f"{width} bits", "Against", "s"], rows)
    assert all(seconds and seconds <= GOALS_S[width] for *_, seconds in rows)


def test_two_threads(benchmark, shared_data, capsys):
    """The gain on many cores is predicted from the total work and the critical path."""
    folder = shared_data / "cec"
    pairs = {
        a.name[:-6]: (a, a.with_name(f"{a.name[:-6]}-b.aig")) for a in folder.glob("varied/*-a.aig")
    }
    for b in folder.glob("re*/*.aig"):
        pairs[f"{b.parent.name}/{b.stem}"] = folder / "original" / b.name, b

    def timed(pair, threads):
        start = time.perf_counter()
        result = cec(*pair, threads=threads, timeout=LIMIT_S, match="position")
        return time.perf_counter() - start, result

    def rows():
        for name, pair in sorted(pairs.items()):
            seconds, result = timed(pair, 1)
            if result.status != "undecided" and seconds >= MIN_THREADED_S:
                one, two = (min(timed(pair, n)[0] for _ in range(3)) for n in (1, 2))
                work, critical = result.statistics.work, result.statistics.critical_work
                yield name, one, two, one / two, work / (critical + (work - critical) / MANY_CORES)

    found = benchmark.pedantic(lambda: list(rows()))
    gains = [statistics.geometric_mean(row[column] for row in found) for column in (3, 4)]
    header = ["Pair", "One, s", "Two, s", "Gain", f"Predicted for {MANY_CORES}"]
    show(capsys, header, [*found, ("Mean", None, None, *gains)])
    assert gains[0] >= TWO_THREADS_GOAL
