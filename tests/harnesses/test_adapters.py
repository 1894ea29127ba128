"""Each adapter under its real harness. Importing one is slow, so each has one test."""

import importlib
import math
import sys

import pytest

from tests.harnesses.kit import drive, expected_scores

NO_LEAN = "TCSEXAM_LEAN is"


def test_inspect(toy, tmp_path):
    found = drive("inspect_ai", toy, tmp_path)
    samples = found["cases"]["samples"]
    assert found["cases"]["status"] == "success"
    scores = {name: sample["scores"][0] for name, sample in samples.items()}
    values = {
        name: None if math.isnan(each["value"]) else each["value"] for name, each in scores.items()
    }
    assert values == expected_scores(toy)
    assert NO_LEAN in scores["no lean"]["explanation"]
    reasons = {name: score["reason"] for name, score in scores.items() if score["reason"]}
    assert reasons == {"undecided": "undecided", "no lean": "scoring_failed"}
    assert scores["answer"]["answer"] == "40\n"
    assert scores["answer"]["metadata"] == {"status": "ok", "value": 40, "undecided": False}
    assert "below 10" in scores["wrong"]["explanation"]
    metrics = found["cases"]["metrics"]
    assert (metrics["mean"], metrics["undecided"]) == pytest.approx((3 / 5, 1 / 5))
    assert found["example"]["metrics"]["mean"] == 1


def test_openevolve(toy, tmp_path):
    found = drive("openevolve", toy, tmp_path)
    cases = found["cases"]
    metrics = {name: case["metrics"] for name, case in cases.items()}
    scores = {name: each.get("combined_score") for name, each in metrics.items()}
    assert scores == expected_scores(toy)
    assert metrics["no lean"] == {} and NO_LEAN in cases["no lean"]["fault"]
    assert "evaluator.timeout of 3 s" in found["too slow"]["fault"]
    assert NO_LEAN in found["direct"]
    assert [name for name, each in metrics.items() if each.get("undecided")] == ["undecided"]
    assert "below 10" in cases["wrong"]["artifacts"]["feedback"]
    assert not cases["solver"]["artifacts"], "its instances are hidden"
    assert found["example"] == {"combined_score": 1, "undecided": 0, "value": 128}
    assert found["after a fault"] == [0.5, 1], "the first candidate is dropped, and the run goes on"


def test_verifiers(toy, tmp_path):
    found = drive("verifiers", toy, tmp_path)
    traces = found["cases"]
    rewards = {name: trace["rewards"]["ours"] for name, trace in traces.items()}
    assert {name: each and each["score"] for name, each in rewards.items()} == expected_scores(toy)
    assert [name for name, trace in traces.items() if trace["error"]] == ["no lean"]
    assert NO_LEAN in traces["no lean"]["error"]
    assert [name for name in traces if traces[name]["metrics"].get("undecided")] == ["undecided"]
    assert "below 10" in traces["wrong"]["info"]["tcsexam"]["feedback"]
    assert found["example"]["rewards"] == {"against_baseline": {"score": 1, "weight": 1}}


@pytest.mark.parametrize(
    ("adapter", "needed", "extra"),
    [
        ("inspect_ai", "inspect_ai", "inspect"),
        ("openevolve", "openevolve", "openevolve"),
        ("verifiers", "anyio", "verifiers"),
    ],
)
def test_a_missing_package_is_named_with_its_extra(monkeypatch, adapter, needed, extra):
    monkeypatch.setitem(sys.modules, needed, None)
    monkeypatch.delitem(sys.modules, "tcsexam_fast._adapters.concurrency", raising=False)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        importlib.import_module(f"tcsexam_fast.{adapter}")
