"""Each adapter under its real harness. Importing one is slow, so each has one test."""

import importlib
import sys

import pytest

from tests.harnesses.kit import drive, expected_scores

NO_LEAN = "TCSEXAM_LEAN is"


def test_inspect(toy, tmp_path):
    found = drive("inspect_ai", toy, tmp_path)
    samples = found["cases"]["samples"]
    scores = {name: sample["scores"][0] for name, sample in samples.items() if sample["scores"]}
    values = {name: scores[name]["value"] if name in scores else None for name in samples}
    assert values == expected_scores(toy)
    assert [name for name, sample in samples.items() if sample["error"]] == ["no lean"]
    assert NO_LEAN in samples["no lean"]["error"]
    assert [name for name, score in scores.items() if score["reason"]] == ["undecided"]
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
    assert metrics["no lean"] == {"error": 0} and NO_LEAN in cases["no lean"]["artifacts"]["stderr"]
    assert [name for name, each in metrics.items() if each.get("undecided")] == ["undecided"]
    assert "below 10" in cases["wrong"]["artifacts"]["feedback"]
    assert not cases["solver"]["artifacts"], "its instances are hidden"
    assert found["example"] == {"combined_score": 1, "undecided": 0, "value": 128}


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
