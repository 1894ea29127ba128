"""The checking stages start while the file is compiled, and that changes no verdict."""

import os
import threading
from contextlib import contextmanager

import pytest

from tcsexam_fast import check
from tcsexam_fast._verify.lean.stages import Stages
from tcsexam_fast._verify.lean.standby import Standby
from tests.proof.kit import assert_rejected, solution

TASK = "golomb-ruler-10"


@pytest.fixture
def events(monkeypatch):
    """The stages, in the order of their starts."""
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores")
    assert check(TASK, solution(TASK)).ok  # Fills the cache.
    started, job = [], Stages._job

    def noting(self, arguments, *rest):
        started.append(arguments[0])
        return job(self, arguments, *rest)

    monkeypatch.setattr(Stages, "_job", noting)
    return started


def test_an_early_start_that_died_is_made_again(events, monkeypatch, tmp_path):
    started_early = Stages.started_early

    @contextmanager
    def dying(self, reference, *rest, **options):
        (tmp_path / "unreadable").write_bytes(b"\xff")
        with started_early(self, tmp_path / "unreadable", *rest, **options):
            yield

    monkeypatch.setattr(Stages, "started_early", dying)
    assert check(TASK, solution(TASK)).reward == 1
    assert events == ["judge", "evaluate", "export", "judge", "evaluate"]


def test_a_file_with_errors_leaves_nothing_waiting(events, monkeypatch):
    monkeypatch.delattr(Standby, "finish")
    threads = set(threading.enumerate())
    verdict = check(TASK, solution(TASK).read_bytes() + b"\nexample : 1 = 2 := rfl\n")
    assert_rejected(verdict, "line ")
    assert events == ["judge", "evaluate", "export"]
    assert set(threading.enumerate()) <= threads
