"""Calls after a fork, also one that is made while other threads are in the middle of theirs."""

import os
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tcsexam_fast import InputError, check_batch, recheck
from tcsexam_fast._base import forks
from tcsexam_fast._verify.answers.graders.plugin import PluginChecker
from tests.cli import ROOT
from tests.core import calls
from tests.forks import FORKING, PATIENCE_S, forked


def test_every_call_before_and_after_a_fork(toy):
    def call_all():
        for call in work:
            call()

    work = calls.every_call(toy)
    call_all()
    with forked(call_all):
        calls.check_with_smt()


def test_a_fork_in_the_middle_of_a_grading(toy, tmp_path, monkeypatch):
    checking, go_on, parent_is_done = threading.Event(), threading.Event(), FORKING.Event()
    parent, check = os.getpid(), PluginChecker.check

    def check_after_a_pause(*arguments):
        if os.getpid() == parent:
            checking.set()
            assert go_on.wait(PATIENCE_S)
        return check(*arguments)

    def child():
        calls.grade(*arguments)
        assert parent_is_done.wait(PATIENCE_S)
        calls.grade(*arguments, out=run)

    monkeypatch.setattr(PluginChecker, "check", check_after_a_pause)
    arguments, run = calls.toy_arguments(toy), tmp_path / "run"
    with ThreadPoolExecutor() as pool:
        grading = pool.submit(calls.grade, *arguments, out=run)
        assert checking.wait(PATIENCE_S)
        with forked(child):
            go_on.set()
            grading.result(PATIENCE_S)
            assert recheck(run).reward == 1  # The child, still alive, holds no lock on the run.
            parent_is_done.set()
    with closing(sqlite3.connect(run / "run.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


FORKS_DURING_FIRST_CALLS = """
import os, signal, sys, time
from concurrent.futures import ThreadPoolExecutor
from tests.core import calls

def first_calls():
    calls.check()
    calls.cec()
    calls.grade(*sys.argv[1:])

with ThreadPoolExecutor() as pool:
    running = pool.submit(first_calls)
    children = []
    while len(children) < 2:
        time.sleep(0.04)  # Any moment will do.
        if (child := os.fork()) == 0:
            signal.alarm(100)
            first_calls()
            os._exit(0)
        children.append(child)
    running.result()
assert [os.waitpid(child, 0)[1] for child in children] == [0, 0]
"""


def test_forks_while_modules_are_imported_on_first_use(toy):
    command = [sys.executable, "-c", FORKS_DURING_FIRST_CALLS, *calls.toy_arguments(toy)]
    subprocess.run(command, cwd=ROOT, check=True, timeout=2 * PATIENCE_S)


def test_a_fork_waits_for_a_step_that_holds_it_off():
    steps, entered = [], threading.Event()

    def step():
        with forks.held_off():
            entered.set()
            while not forks._waiting_forks and not ended.wait(0.001):
                pass
            steps.append("done")

    def child():
        assert steps == ["done"]

    ended = threading.Event()
    threading.Thread(target=step).start()
    assert entered.wait(PATIENCE_S)
    with forked(child):
        ended.set()


def test_a_batch_stays_with_the_process_that_began_it():
    def child():
        with pytest.raises(InputError, match="the process that began it"):
            next(batch)

    request = {"task": calls.TASK, "instance": calls.INSTANCE, "answer": calls.RIGHT}
    batch = check_batch([request] * 500)
    assert next(batch)[1].ok
    with forked(child):
        assert sum(verdict.ok for _, verdict in batch) == 499
