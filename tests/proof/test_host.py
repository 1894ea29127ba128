"""A failure that may be the host's gives no number."""

from dataclasses import replace

import pytest

from tcsexam_fast import check
from tcsexam_fast._host import hardware
from tcsexam_fast._host.sandbox import Sandbox
from tests.proof.kit import assert_rejected, file, on_terms, slot, solution, theorem_task

TASK = "golomb-ruler-10"
BUSY = {"ending": "timeout", "disturbance": "others had its core for 9 s"}


@pytest.fixture
def alter(monkeypatch):
    """Changes what is measured of the first so many runs of a stage. Returns all its runs."""
    assert check(TASK, solution(TASK)).ok  # After this, no reference is compiled.
    run = Sandbox.run

    def altering(stage, times, **changes):
        runs = []

        def altered(self, job):
            usage = run(self, job)
            if stage not in job.argv:
                return usage
            runs.append(usage)
            return replace(usage, **changes) if len(runs) <= times else usage

        monkeypatch.setattr(Sandbox, "run", altered)
        return runs

    return altering


@pytest.mark.parametrize("stage", ["export", "judge", "evaluate"])
def test_a_disturbed_stage_is_repeated(alter, stage):
    runs = alter(stage, 1, **BUSY)
    assert (check(TASK, solution(TASK)).reward, len(runs)) == (1, 2)


@pytest.mark.parametrize("stage", ["export", "judge", "evaluate"])
def test_a_stage_that_stays_disturbed_gives_no_score(alter, stage):
    alter(stage, 99, **BUSY)
    verdict = check(TASK, solution(TASK))
    assert (verdict.status, verdict.reward) == ("judge_failed", None)
    assert BUSY["disturbance"] in verdict.reason


def test_the_reference_for_new_numerals_is_not_blamed_on_the_submission(alter):
    alter("export", 3, **BUSY)
    text = solution(TASK).read_bytes().replace(b"marks 55", b"marks 71")
    assert check(TASK, text).status == "judge_failed"


def test_a_disturbed_success_and_a_quiet_failure_stand(alter):
    runs = alter("export", 99, disturbance=BUSY["disturbance"])
    assert (check(TASK, solution(TASK)).reward, len(runs)) == (1, 1)
    runs = alter("export", 99, ending="timeout", disturbance=None)
    assert (check(TASK, solution(TASK)).status, len(runs)) == ("timeout", 1)


def test_a_host_with_too_little_memory(alter, monkeypatch):
    alter("export", 99, ending="memory_limit", disturbance=None)
    monkeypatch.setattr(hardware, "memory_mb", lambda: 10_000)
    verdict = check(TASK, solution(TASK))
    assert (verdict.status, verdict.reward) == ("judge_failed", None)
    assert "only 8000 MB" in verdict.reason


def test_the_clock_of_bv_decide_is_doubted_only_on_a_busy_host(alter, tmp_path):
    task = theorem_task(tmp_path, "", ": True")
    text = file("", slot("main", ": True", 'fail "The SAT solver timed out"'))
    alter("export", 99, lost_s=0)
    assert_rejected(on_terms(task, text), "timed out")
    alter("export", 99, lost_s=1e6)
    assert on_terms(task, text).status == "judge_failed"
