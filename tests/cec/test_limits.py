"""Threads, budgets, time, memory, cancellation, and python-sat's child process."""

import os
import signal
import threading
import time
from array import array
from pathlib import Path
from random import Random

import pytest

from tcsexam_fast import Cancellation, Cancelled, cec, check
from tcsexam_fast._native import Control, Undecided
from tcsexam_fast._verify.circuits.outside import solve_in_child
from tests.cec import datapaths
from tests.cec.pairs import (
    ON_CELLS,
    commuted,
    compare,
    high_halves,
    with_buried_fault,
    with_rare_fault,
)
from tests.circuits.plain import binary, miter_clauses

GIGABYTE = 1 << 30
# Far more than stopping takes, and far less than any of the stopped checks would.
PROMPT_S = 10


@pytest.fixture(scope="module")
def hopeless():
    return [binary(circuit) for circuit in high_halves(28)]


def formula(a, b):
    return array("i", [x for clause in miter_clauses(a, b) for x in (*clause, 0)]).tobytes()


def children():
    return {
        pid
        for path in Path("/proc/self/task").glob("*/children")
        for pid in path.read_text().split()
    }


def test_verdicts_are_the_same_on_any_number_of_threads():
    a, b = commuted(6, copies=4)
    cases = [(a, b, budget) for budget in (0.0001, 0.001, 0.004, 1)]
    cases += [(a, with_buried_fault(Random(seed), b, 40), 1) for seed in range(3)]
    cases += [(*high_halves(20), 0.001)]
    a, b = commuted(10)
    cases += [(a, with_rare_fault(Random(0), b, 18), 1)]
    statuses = set()
    for a, b, budget in cases:
        results = [compare(a, b, threads=threads, budget=budget) for threads in (1, 2, 8)]
        for result in results:
            del result["statistics"]
        assert results[0] == results[1] == results[2]
        statuses.add(results[0]["status"])
    assert statuses == {"equivalent", "different", "undecided"}


def counts_of(found):
    statistics = found.pop("statistics")
    provers = [prover | {"seconds": None} for prover in statistics.pop("provers")]
    return found, provers, {key: value for key, value in statistics.items() if key[-2:] != "_s"}


def test_a_sweep_that_starts_early_changes_no_count():
    a, b = datapaths.pair("chained", 14, 1)
    pairs = [
        high_halves(24),
        (a, b),
        *((a, with_buried_fault(Random(seed), b, 30)) for seed in range(3)),
    ]
    overlapped = 0
    for pair in pairs:
        alone, beside = (counts_of(compare(*pair, threads=n, budget=0.004)) for n in (1, 2))
        assert alone == beside
        overlapped += alone[2]["critical_work"] < alone[2]["work"] and alone[2]["sweeps"] > 1
    assert overlapped


def test_certificates_are_the_same_on_any_number_of_threads(tmp_path):
    a, b = map(binary, commuted(5, copies=3))
    proofs = set()
    for threads in (1, 2, 8):
        assert cec(a, b, threads=threads, proof=tmp_path).equivalent
        proofs.add((tmp_path / "proof.lrat").read_bytes())
    assert len(proofs) == 1


def test_an_exhausted_budget_names_the_open_outputs(hopeless):
    result = cec(*hopeless, budget=0.001)
    assert (result.status, bool(result)) == ("undecided", False)
    assert result.reason.startswith("the budget of 0.001 ran out, with")
    assert 0 not in result.open_outputs
    assert 28 in result.open_outputs
    assert result.statistics.outside_solver_s > 0
    assert check("aig-minimize", *hopeless, budget=0.001).status == "undecided"


@pytest.mark.parametrize("threads", [1, 2])
def test_a_time_limit(hopeless, threads, tmp_path):
    for proof in (None, tmp_path):
        result = cec(*hopeless, timeout=0.2, threads=threads, proof=proof)
        assert result.status == "undecided"
        assert result.reason.startswith("the time limit of 0.2 s ran out")
        assert 28 in result.open_outputs
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("memory_mb", [1, 4])
def test_a_memory_limit(hopeless, memory_mb):
    result = cec(*hopeless, memory_mb=memory_mb, timeout=60)
    assert result.status == "undecided"
    assert result.reason.startswith(f"the memory limit of {memory_mb} MB")
    assert 28 in result.open_outputs


@pytest.mark.parametrize("threads", [1, 2])
def test_cancellation_from_another_thread(hopeless, threads):
    cancel = Cancellation()
    threading.Timer(0.2, cancel.cancel).start()
    with pytest.raises(Cancelled):
        cec(*hopeless, cancel=cancel, threads=threads, timeout=PROMPT_S)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c(hopeless, threads):
    started = time.monotonic()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            cec(*hopeless, threads=threads, timeout=2 * PROMPT_S)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert time.monotonic() - started < PROMPT_S


def test_python_sat_decides_what_is_left():
    def outside(*request):
        return solve_in_child(*request, control=Control(), memory_bytes=GIGABYTE)

    a, b = commuted(4)
    without = ["simulation", "windows", "sat", "exhaustive", *ON_CELLS]
    assert compare(a, b, without=without, outside=outside)["status"] == "equivalent"
    faulty = with_rare_fault(Random(0), b, 8)
    assert compare(a, faulty, without=without, outside=outside)["status"] == "different"


def test_python_sat_out_of_conflicts_is_no_proof():
    for wants_proof in (False, True):
        answer, numbers = solve_in_child(
            formula(*commuted(8)), 10, wants_proof, control=Control(), memory_bytes=GIGABYTE
        )
        assert (answer, list(numbers)) == (None, [])


def test_a_false_model_is_not_believed():
    a, b = commuted(3)
    with pytest.raises(RuntimeError, match="replay"):
        compare(
            a,
            b,
            without=["windows", "sat", "exhaustive", *ON_CELLS],
            outside=lambda *_: (True, array("i", [2, 3])),
        )


def test_python_sat_is_stopped_with_its_caller():
    before = children()
    clauses = formula(*commuted(16))
    with pytest.raises(Undecided, match="time limit"):
        solve_in_child(clauses, 10**9, False, control=Control(timeout_s=0.3), memory_bytes=GIGABYTE)
    assert children() <= before


def test_python_sat_out_of_memory_is_undecided():
    def outside(*request):
        return solve_in_child(*request, control=Control(), memory_bytes=1 << 20)

    found = compare(*commuted(16), without=["sat", "exhaustive", *ON_CELLS], outside=outside)
    assert found["status"] == "undecided"
    assert "memory limit of 1 MB" in found["reason"]
