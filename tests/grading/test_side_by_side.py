"""Gradings in several threads or processes keep out of one another's way."""

import fcntl
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest

from tcsexam_fast._cores import Ledger
from tcsexam_fast._machine import Machine
from tcsexam_fast._native import Cancellation, Cancelled

SPAN = """
    import os, sys, time
    start = time.monotonic()
    time.sleep(0.2)
    print(*os.sched_getaffinity(0), start, time.monotonic(), file=sys.stderr)
    print(input())
"""


def test_threads_never_time_two_runs_on_one_core(toy):
    toy.anchors()
    solver = toy.write("s.py", SPAN)
    with ThreadPoolExecutor(3) as pool:
        gradings = list(pool.map(toy.grade, [solver] * 3))
    assert [grading.baseline_score for grading in gradings] == [1.5] * 3
    spans = [list(map(float, r.stderr.split())) for grading in gradings for r in grading.records]
    for (core, _, end), (other_core, later_start, _) in combinations(sorted(spans), 2):
        assert core != other_core or end < later_start


def test_waiting_for_cores_can_be_cancelled():
    ledger, cores, stop = Ledger(), [0], Cancellation()
    with ledger.claim(cores, 1, stop):
        stop.cancel()
        with pytest.raises(Cancelled), ledger.claim(cores, 1, stop):
            pass


def test_a_core_that_another_process_holds_is_taken_last(tmp_path, monkeypatch):
    monkeypatch.setattr("tcsexam_fast._cores._CORE_FOLDERS", str(tmp_path))
    for core in range(3):
        (tmp_path / f"cpu{core}").mkdir()
    theirs = os.open(tmp_path / "cpu0", os.O_RDONLY)
    fcntl.flock(theirs, fcntl.LOCK_EX)
    ledger, stop = Ledger(), Cancellation()
    with ledger.claim([0, 1, 2], 2, stop) as first, ledger.claim([0, 1, 2], 1, stop) as second:
        assert (first, second) == ((1, 2), (0,))
    os.close(theirs)


def test_a_check_within_a_lease_works_on_its_cores():
    def cores_of(machine, inner_work):
        with machine.lease(1) as sandbox:
            return sandbox.cores, inner_work()

    def check():
        with Machine(no_sandbox=True) as inner:
            return inner.call(lambda: cores_of(inner, list))[0]

    with Machine(no_sandbox=True, times_solvers=True) as outer:
        leased, used = outer.call(lambda: cores_of(outer, check))
    assert leased == used
