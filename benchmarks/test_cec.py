"""Equivalence checking beside Berkeley ABC, on the EPFL circuits and their optimised versions.

Our time is the Python call on two paths, parsing included. ABC's is its fastest mode that reaches a
verdict, less its start-up. Each has 30 s for a pair. Ratios count the pairs on which ABC needs
0.1 s or more. A goal is asserted only in a run that measured all of its pairs.

The ceiling is to read and hash both circuits, as a check of each against itself does.

ABC takes ten minutes to leave the four hard pairs undecided, so it gets them only if
TCSEXAM_BENCH_ALL is set.
"""

import csv
import os
import shutil
import statistics
import time
from collections import defaultdict
from functools import cache

import pytest

from benchmarks.berkeley_abc import Abc
from benchmarks.cec_timing import MIN_COUNTED_S, best_seconds
from tcsexam_fast import grade, verify_proof

LIMIT_S = 30
SPEED_GOALS = {1: 3.0, 2: 4.5}
MAX_SLOWDOWN = 1.5
MIN_CERTIFIED = 18
MIN_HARD_DECIDED = 2

CIRCUITS = """adder arbiter bar cavlc ctrl dec div hyp i2c int2float log2 max mem_ctrl multiplier
    priority router sin sqrt square voter"""
RESYN_PAIRS = [f"resyn/{name}" for name in CIRCUITS.split()]
HARD_PAIRS = [f"record/{name}" for name in ("log2", "multiplier", "sqrt", "square")]
RECORD_PAIRS = [f"record/{name}" for name in CIRCUITS.split() if name != "hyp"]
DECIDED_PAIRS = [pair for pair in RESYN_PAIRS + RECORD_PAIRS if pair not in HARD_PAIRS]


@pytest.fixture(scope="module")
def paths_of(shared_data):
    folder = shared_data / "cec"
    return lambda pair: (folder / "original" / f"{pair.split('/')[1]}.aig", folder / f"{pair}.aig")


@pytest.fixture(scope="module")
def abc(need_program):
    return Abc(need_program("berkeley-abc"))


@pytest.fixture(scope="module")
def abc_timing(abc, shared_data, paths_of):
    """ABC's Timing on a pair, measured once. The mode that won elsewhere is tried first."""
    with open(shared_data / "cec" / "peers.tsv", newline="") as table:
        rows = csv.DictReader(table, delimiter="\t")
        modes = {f"{row['set']}/{row['circuit']}": row["abc_best_mode"] for row in rows}
    assert modes.keys() == {*DECIDED_PAIRS, *HARD_PAIRS}
    return cache(lambda pair: abc.fastest(*paths_of(pair), LIMIT_S, modes[pair]))


@pytest.fixture(scope="module")
def measured():
    """For each table, its rows by pair."""
    return defaultdict(dict)


@pytest.fixture
def show(capsys):
    def show_table(header, rows, *notes):
        lines = [header, ["---"] * len(header), *([*map(cell, row)] for row in rows)]
        with capsys.disabled():
            print("\n", *(f"| {' | '.join(line)} |" for line in lines), "", *notes, sep="\n")

    return show_table


def cell(value):
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def our_seconds(a, b, **options):
    return best_seconds(a, b, timeout=LIMIT_S, **options)


def speed_up(peer, seconds):
    """None where the pair does not count. A pair that we leave undecided is charged the limit."""
    counts = peer is not None and peer.seconds >= MIN_COUNTED_S
    return peer.seconds / (seconds or LIMIT_S) if counts else None


@pytest.fixture(scope="module")
def save_speed_up(save_ratio, abc_timing, paths_of):
    @cache
    def reading_s(pair):
        return statistics.mean(our_seconds(path, path, threads=1) for path in paths_of(pair))

    def save(job, pair, seconds):
        if ratio := speed_up(abc_timing(pair), seconds):
            share = reading_s(pair) / (seconds or LIMIT_S)
            save_ratio(job, "ABC's fastest mode, without proof", pair, ratio, share)

    return save


def summary(label, ratios):
    counted = [ratio for ratio in ratios if ratio is not None]
    if not counted:
        pytest.skip(f"no measured pair takes ABC {MIN_COUNTED_S} s")
    mean, worst = statistics.geometric_mean(counted), min(counted)
    note = f"{label}: {mean:.2f} times ABC's speed over {len(counted)} pairs, at worst {worst:.2f}"
    return mean, worst, note


@pytest.mark.parametrize("pair", DECIDED_PAIRS)
def test_pair(benchmark, measured, save_speed_up, abc_timing, paths_of, pair):
    def measure():
        ours = {threads: our_seconds(*paths_of(pair), threads=threads) for threads in SPEED_GOALS}
        return abc_timing(pair), ours

    peer, ours = measured["speed"][pair] = benchmark.pedantic(measure)
    benchmark.extra_info.update(abc=peer, seconds_by_threads=ours)
    save_speed_up("Equivalence, one thread", pair, ours[1])
    save_speed_up("Equivalence, two threads", pair, ours[2])
    assert peer is None or None not in ours.values()


def test_speed_goals(measured, abc, show):
    rows = measured["speed"]
    ratios = {
        threads: {pair: speed_up(peer, ours[threads]) for pair, (peer, ours) in rows.items()}
        for threads in SPEED_GOALS
    }
    summaries = {
        threads: summary(f"Geometric mean on {threads} thread(s)", by_pair.values())
        for threads, by_pair in ratios.items()
    }
    show(
        ["Pair", "ABC s", "ABC's mode", "1 thread s", "2 threads s", "Speed-up 1", "Speed-up 2"],
        [
            [pair, *(peer or (None, None)), *ours.values(), *(of[pair] for of in ratios.values())]
            for pair, (peer, ours) in rows.items()
        ],
        *(note for *_, note in summaries.values()),
        f"{abc.version}, less {abc.start_up_s:.3f} s of start-up",
    )
    if len(rows) == len(DECIDED_PAIRS):
        for threads, (mean, worst, note) in summaries.items():
            assert mean >= SPEED_GOALS[threads] and worst >= 1 / MAX_SLOWDOWN, note


@pytest.mark.parametrize("pair", RESYN_PAIRS)
def test_certificate(benchmark, measured, save_speed_up, abc_timing, paths_of, tmp_path, pair):
    folder = tmp_path / "certificate"
    seconds = benchmark.pedantic(lambda: our_seconds(*paths_of(pair), threads=1, proof=folder))
    megabytes = checking_s = None
    if seconds is not None:
        start = time.perf_counter()
        verdict = verify_proof(*paths_of(pair), folder)
        checking_s = time.perf_counter() - start
        assert verdict.ok, verdict
        megabytes = (folder / "proof.lrat").stat().st_size / 1e6
    shutil.rmtree(folder)
    measured["certificates"][pair] = abc_timing(pair), seconds, megabytes, checking_s
    save_speed_up("Equivalence with a certificate", pair, seconds)


def test_certificate_goals(measured, show):
    rows = measured["certificates"]
    ratios = {pair: speed_up(peer, seconds) for pair, (peer, seconds, *_) in rows.items()}
    certified = [pair for pair, (_, seconds, *_) in rows.items() if seconds is not None]
    mean, _, note = summary("Geometric mean with certificates", map(ratios.get, certified))
    show(
        ["Pair", "ABC s, no proof", "1 thread s", "Proof MB", "verify-proof s", "Speed-up"],
        [
            [pair, peer and peer.seconds, *ours, ratios[pair]]
            for pair, (peer, *ours) in rows.items()
        ],
        f"Certified: {len(certified)} of {len(rows)}",
        note,
    )
    if len(rows) == len(RESYN_PAIRS):
        assert len(certified) >= MIN_CERTIFIED and mean >= 1


def test_every_answer_of_dc2_is_proved(benchmark, shared_data, need_program, tmp_path, show):
    solver = tmp_path / "solver"
    solver.write_text(
        f'#!/bin/sh\nexec {need_program("berkeley-abc")} -q "read $1; dc2; write_aiger $2"\n'
    )
    solver.chmod(0o755)
    instances = shared_data / "cec" / "original"
    grading = benchmark.pedantic(
        lambda: grade("aig-minimize", solver, instances=instances, out=tmp_path / "run")
    )
    show(
        ["Circuit", "Status", "Gates after dc2"],
        [[record.instance, record.status, record.value] for record in grading.records],
        f"baseline_score: {grading.baseline_score}",
    )
    assert [record.status for record in grading.records] == ["ok"] * len(RESYN_PAIRS)
    assert grading.baseline_score > 1


def test_hard_pairs(benchmark, paths_of, show):
    def measure():
        return [
            [pair, *(our_seconds(*paths_of(pair), threads=threads) for threads in SPEED_GOALS)]
            for pair in HARD_PAIRS
        ]

    rows = benchmark.pedantic(measure)
    num_decided = sum(any(times) for _, *times in rows)
    show(["Pair", "1 thread s", "2 threads s"], rows, f"Decided: {num_decided} of {len(rows)}")
    assert num_decided >= MIN_HARD_DECIDED


@pytest.mark.skipif("TCSEXAM_BENCH_ALL" not in os.environ, reason="needs TCSEXAM_BENCH_ALL=1")
def test_abc_on_hard_pairs(benchmark, abc_timing, show):
    timings = benchmark.pedantic(lambda: {pair: abc_timing(pair) for pair in HARD_PAIRS})
    show(
        ["Pair", "ABC s", "ABC's mode"],
        [[pair, *(peer or (None, None))] for pair, peer in timings.items()],
    )
    assert not any(timings.values()), "ABC decides these here, so they belong to the other pairs"
