"""A fork that is made while another thread checks a Lean file."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

from tcsexam_fast import check
from tcsexam_fast._verify.lean.stages import Stages
from tests.forks import PATIENCE_S, forked
from tests.proof.kit import solution

TASK = "golomb-ruler-10"


def test_parent_and_child_both_get_their_verdict(monkeypatch):
    compiled, go_on = threading.Event(), threading.Event()
    parent, judge = os.getpid(), Stages.judge

    def judge_after_the_fork(*arguments):
        if os.getpid() == parent:
            compiled.set()
            assert go_on.wait(PATIENCE_S)
        return judge(*arguments)

    def check_solution():
        assert check(TASK, solution(TASK)).reward == 1

    monkeypatch.setattr(Stages, "judge", judge_after_the_fork)
    with ThreadPoolExecutor() as pool:
        checking = pool.submit(check_solution)
        checking.add_done_callback(lambda _: compiled.set())
        compiled.wait()
        with forked(check_solution):
            go_on.set()
            checking.result()
