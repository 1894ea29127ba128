"""Gradings in several threads or processes keep out of one another's way."""

import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import combinations

import pytest

from tcsexam_fast import JudgeError
from tcsexam_fast._host import cores
from tcsexam_fast._host.cores import CoreLocks, host_place
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.quota import Quota
from tcsexam_fast._host.sandbox import python_runtime
from tcsexam_fast._host.sandbox.view import View
from tcsexam_fast._native import Cancellation, Cancelled
from tests.cli import environment, start_command

SPAN = """
    import os, sys, time
    start = time.monotonic()
    time.sleep(0.2)
    print(*os.sched_getaffinity(0), start, time.monotonic(), file=sys.stderr)
    print(input())
"""
HOLDER = """
import os, sys
from tcsexam_fast._host.cores import CoreLocks
from tcsexam_fast._native import Cancellation
with CoreLocks(sys.argv[1], [0]).claim(1, Cancellation()):
    if os.fork():
        print("held", flush=True)
    sys.stdin.read()
"""


class Impatient:
    """Stands in for a Cancellation, and gives up instead of waiting."""

    cancelled = True


class Watched:
    """Stands in for a Cancellation, which is looked at only while waiting."""

    def __init__(self):
        self.is_waiting = threading.Event()

    @property
    def cancelled(self):
        self.is_waiting.set()
        return False


def free_now(locks, count=1):
    try:
        with locks.claim(count, Impatient):
            return True
    except Cancelled:
        return False


def assert_apart(errors):
    spans = [list(map(float, each.split())) for each in errors]
    for (core, _, end), (other_core, later_start, _) in combinations(sorted(spans), 2):
        assert core != other_core or end < later_start


def test_threads_never_time_two_runs_on_one_core(toy):
    toy.anchors()
    solver = toy.write("s.py", SPAN)
    with ThreadPoolExecutor(3) as pool:
        gradings = list(pool.map(toy.grade, [solver] * 3))
    assert [grading.baseline_score for grading in gradings] == [1.5] * 3
    assert_apart(record.stderr for grading in gradings for record in grading.records)


def test_a_command_keeps_off_the_cores_of_another_process(toy):
    toy.anchors()
    solver, cores = toy.write("s.py", SPAN), sorted(os.sched_getaffinity(0))
    with CoreLocks(host_place(), cores[1:] or cores).claim(len(cores) - 1 or 1, Impatient):
        command = start_command("grade", toy.task, solver, "--instances", toy.instances, "--json")
        if len(cores) > 1:
            command.wait(300)
    records = json.loads(command.communicate(timeout=300)[0])["records"]
    assert [int(record["stderr"].split()[0]) for record in records] == [cores[0]] * 2
    assert_apart(record["stderr"] for record in records)


def test_no_core_is_held_twice_in_a_scramble(tmp_path):
    holders = {core: [] for core in range(4)}
    quota = Quota(3, (0, 0))

    def scramble(number):
        locks = CoreLocks(tmp_path, [(number + step) % 4 for step in range(3)], [quota])
        for turn in range(15):
            with locks.claim(1 + (number + turn) % 3, Cancellation()) as cores:
                for core in cores:
                    holders[core].append(number)
                os.sched_yield()
                assert all(holders[core] == [number] for core in cores)
                assert sum(map(len, holders.values())) <= 3
                for core in cores:
                    holders[core].clear()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(scramble, range(6)))


@pytest.mark.parametrize("theirs", [[0, 1], [0, 1, 2]], ids=["same cores", "other cores"])
def test_a_small_claim_does_not_overtake_a_large_one(tmp_path, theirs):
    watched, ours = Watched(), CoreLocks(tmp_path, [0, 1])

    def claim_all():
        with CoreLocks(tmp_path, theirs).claim(len(theirs), watched) as cores:
            return cores

    with ThreadPoolExecutor(1) as pool:
        with ours.claim(1, Impatient):
            assert free_now(ours)
            large = pool.submit(claim_all)
            assert watched.is_waiting.wait(60)
            time.sleep(2 / cores._TICKETS_PER_S)  # Equal tickets have no order.
            assert not free_now(ours)
        assert large.result(60) == tuple(theirs)


def test_a_cancelled_claim_leaves_the_line(tmp_path):
    locks, stop = CoreLocks(tmp_path, [0, 1]), Cancellation()
    with locks.claim(1, stop):
        stop.cancel()
        with pytest.raises(Cancelled), locks.claim(2, stop):
            pass
        assert free_now(locks)


def test_a_killed_holder_frees_its_core_although_its_child_lives(tmp_path):
    locks, pipe = CoreLocks(tmp_path, [0]), subprocess.PIPE
    command = [sys.executable, "-c", HOLDER, tmp_path]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment()) as holder:
        assert holder.stdout.readline() == b"held\n"
        assert not free_now(locks)
        holder.kill()
        holder.wait()
        give_up = Cancellation()
        timer = threading.Timer(60, give_up.cancel)
        timer.start()
        with locks.claim(1, give_up) as cores:
            timer.cancel()
        assert cores == (0,)


def test_a_long_wait_is_reported_once(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(cores, "_SILENT_S", 0)
    answers = iter([False, False, True])
    stop = type("Stop", (), {"cancelled": property(lambda _: next(answers))})()
    with (
        CoreLocks(tmp_path, [0]).claim(1, Impatient),
        pytest.raises(Cancelled),
        ExitStack() as stack,
    ):
        stack.enter_context(CoreLocks(tmp_path, [0]).claim(1, stop))
    assert ["another grading" in line for line in caplog.messages] == [True]


def test_callers_in_one_cgroup_share_its_quota(tmp_path):
    quota, other = Quota(2.5, (1, 1)), Quota(2.5, (1, 2))
    with CoreLocks(tmp_path, [0, 1], [quota]).claim(2, Impatient):
        assert not free_now(CoreLocks(tmp_path, [2, 3], [quota]))
        assert not free_now(CoreLocks(tmp_path, [2, 3], [other, quota]))
        assert free_now(CoreLocks(tmp_path, [2, 3], [other]), 2)


def test_the_hosts_place_takes_marks_and_is_hidden_from_solvers(monkeypatch):
    monkeypatch.delenv(cores.PLACE_VARIABLE)
    place = cores.host_place()
    assert not View(python_runtime()[1]).shows(place)
    no_real_core = [20_000 + os.getpid() % 40_000]
    with CoreLocks(place, no_real_core).claim(1, Impatient):
        assert not free_now(CoreLocks(place, no_real_core))


def test_a_missing_place_is_named(toy, monkeypatch):
    monkeypatch.setenv(cores.PLACE_VARIABLE, str(toy.root / "nowhere"))
    with pytest.raises(JudgeError, match="nowhere; set TCSEXAM_CORE_LOCKS"):
        toy.grade("baseline")


@pytest.mark.parametrize("times_solvers", [False, True])
def test_a_machine_within_a_lease_works_on_its_cores(times_solvers):
    def cores_of(machine, inner_work):
        with machine.lease(1) as sandbox:
            return sandbox.cores, inner_work()

    def check():
        with LocalExecutor(no_sandbox=True, times_solvers=times_solvers) as inner:
            return inner.call(lambda: cores_of(inner, list))[0]

    with LocalExecutor(no_sandbox=True, times_solvers=True) as outer:
        leased, used = outer.call(lambda: cores_of(outer, check))
    assert leased == used


def test_an_unconfined_solver_does_not_wait_for_its_own_core(toy):
    place = toy.outcome(
        'echo "$TCSEXAM_CORE_LOCKS" >&2; test -d "$TCSEXAM_CORE_LOCKS" && echo 10', no_sandbox=True
    )
    assert place.status == "ok" and place.stderr.strip() != cores.host_place()
