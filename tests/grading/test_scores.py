"""The score formulas, on worked values."""

import json

import pytest

from tcsexam_fast import Record, Verdict
from tcsexam_fast._solver.anchors import Anchors
from tcsexam_fast._solver.fixed_reference import read_fixed_reference
from tcsexam_fast._solver.flags import solver_flags
from tcsexam_fast._solver.scores import instance_baseline_score, total_scores
from tcsexam_fast._verify.answers.task import ScoringRules

MIN, MAX = ScoringRules(direction="min"), ScoringRules(direction="max")
SOLVE = ScoringRules(direction="max", kind="solve")


def record(value, baseline=1, best=None, instance="i", status=None):
    status = status or ("timeout" if value is None else "ok")
    return Record(instance, status, value, baseline=baseline, best_known=best, baseline_score=1.0)


@pytest.mark.parametrize(
    ("rules", "value", "baseline", "score"),
    [
        (MIN, 75, 100, 1.25),
        (MIN, 200, 100, 0.5),
        (MAX, 200, 100, 1.5),
        (MIN, 0, 0, 1),
        (MIN, 0, 7, 2),
        (MAX, -5, 5, 0),
        (MAX, 5, -5, 2),
        (MAX, -4, -8, 1.5),
        (MIN, 3, None, 2),
        (MIN, None, None, 0),
        (SOLVE, 1, 1, 1),
        (SOLVE, 1, 0, 2),
        (SOLVE, None, 0, 0),
    ],
)
def test_baseline_score(rules, value, baseline, score):
    verdict = Verdict("timeout") if value is None else Verdict("ok", value)
    assert instance_baseline_score(rules, verdict, Anchors(baseline, True)) == score


def test_reward_is_unclipped_and_counts_failures():
    records = [record(0, 10, 5), record(12, 10, 6), record(None, 10, 5), record(7, 9, 5)]
    left_out = [record(1, 5, 5), record(1, None, 5), record(1, 5, None), record(1, 5, 6)]
    scores = total_scores(MIN, records + left_out, None)
    assert (scores.reward, scores.reward_clipped) == ((2 - 0.5 + 0.5) / 4, 1.5 / 4)
    assert total_scores(MIN, left_out, None).reward == 0


def test_a_gap_within_the_tolerance_does_not_take_part():
    rules = ScoringRules(direction="max", least_relative_gap=1e-9)
    assert total_scores(rules, [record(2e6, 1e6, 1e6 + 1e-4), record(3, 2, 4)], None).reward == 0.5


def test_share_solved_counts_what_the_baseline_misses():
    records = [record(1, 0, 1), record(None, 0, 1), record(None, 1, 1), record(1, 0, 0)]
    assert total_scores(SOLVE, records, None).reward == 0.5


def test_one_fault_of_the_judge_leaves_no_score():
    scores = total_scores(MIN, [record(5, 10, 5), record(None, 10, 5, status="judge_failed")], None)
    assert (scores.baseline_score, scores.reward, scores.reward_clipped) == (None, None, None)


def test_relative_score_of_a_published_task(tmp_path):
    values = [(37, 37, 35), (316, 324, 338), (45, 42, 41), (15, 16, 12), (102, 104, 98), (0, 0, 0)]
    entry = {"direction": "min", "kind": "objective", "reference_values": dict(enumerate(values))}
    path = tmp_path / "reference.json"
    floors = {"sigma_floor_relative": 0.02, "sigma_floor_absolute": 1e-9}
    path.write_text(json.dumps({"reference_id": "r", "tasks": {"t": entry}} | floors))
    records = [record(a, instance=str(i)) for i, a in enumerate((35, 310, 42, None, 101, 0))]
    score = total_scores(MIN, records, read_fixed_reference(path, "t")).relative_score
    assert score == pytest.approx(0.578261168683709, abs=1e-12)


@pytest.mark.parametrize(
    ("status", "wall_s", "flagged"),
    [("ok", 9.81, True), ("ok", 9.79, False), ("crash", 9.9, True), ("timeout", 10.0, False)],
)
def test_a_close_call_is_flagged(status, wall_s, flagged):
    flags = solver_flags(MIN, [Record("i", status, 1, limit_s=10, wall_s=wall_s)], None)
    assert [flag.kind for flag in flags] == ["near_limit"] * flagged
