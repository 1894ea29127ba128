"""Exams with witnesses and Lean files."""

import json
import shutil
import subprocess

import pytest

from tcsexam_fast import Verdict, exam, recheck, score, tasks
from tcsexam_fast._tracks import file_attempt
from tests.cli import ROOT, run_command


def hand_in(root, task, name, content):
    path = root / "models" / "m" / task / "1" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def attempts(result):
    return {attempt.task: (attempt.status, attempt.score) for attempt in result.attempts}


def test_the_demo_suite_gives_an_index(tmp_path, need_program):
    need_program("lean")
    subprocess.run([ROOT / "examples/demo-submissions.sh", tmp_path / "models"], check=True)
    words = ["exam", tmp_path / "models", "--suite", "demo", "--out", tmp_path / "run"]
    done = run_command(*words, "--json")
    assert done.returncode == 0 and "at most" in done.stderr, done
    result = json.loads(done.stdout)
    example, starter = result["models"]
    assert (starter["theorem"], starter["construction"], starter["open"]) == (0, 0, 0)
    assert (example["theorem"], example["open"], example["status"]) == (1, 0.5, "complete")
    assert example["solver"] > starter["solver"] == pytest.approx(0.5)
    assert example["index"] == pytest.approx(30 + 30 * example["solver"] + 5)
    assert result["flags"]["example/greedy-change/1"][0]["kind"] == "conjecture_solved"
    witnesses = result["unofficial"]["a witness stands in for a Lean proof"]
    assert witnesses == ["ramsey-r55", "sorting-network-size"]

    export = tmp_path / "run" / "export"
    rescored = run_command(*words)
    assert f"{example['index']:.3f}" in rescored.stdout and "at most 0:00:00" in rescored.stderr
    with pytest.raises(ValueError, match="score_type"):  # Upstream's scorer wants a reference.
        score(suite="demo", attempts=export / "attempts.csv", cohort=export / "cohort.json")


def test_the_best_witness_counts_and_is_rechecked_from_its_copy(tmp_path, shared_data):
    record = next((shared_data / "construction").glob("*/r55_42*.g6")).read_bytes()
    hand_in(tmp_path, "ramsey-r55", "notes.txt", b"no witness")
    hand_in(tmp_path, "ramsey-r55", "record.g6", record)
    hand_in(tmp_path, "sorting-network-size", "wrong.txt", b"0 1\n")
    result = exam(tmp_path / "models", suite="demo")
    assert attempts(result) == {"ramsey-r55": ("valid", 1), "sorting-network-size": ("valid", 0)}
    (model,) = result.models
    assert (model.construction, model.index, model.status) == (0.5, None, "incomplete")
    shutil.rmtree(tmp_path / "models")
    assert recheck(result.run) == result


def test_what_is_no_submission_scores_zero(tmp_path):
    hand_in(tmp_path, "insertion-sort", "proof.txt", b"trust me")
    link = hand_in(tmp_path, "stack-compiler", "Basic.lean", b"")
    link.unlink()
    link.symlink_to(tasks("stack-compiler").folder / "solution" / "Basic.lean")
    assert set(attempts(exam(tmp_path / "models", suite="demo")).values()) == {("valid", 0)}


@pytest.mark.parametrize("name", ["a.lean", "a.lean.gz"])
def test_a_lean_file_is_no_way_out_of_a_construction(tmp_path, name):
    listed = [{"id": task, "track": "construction"} for task in ("golomb-ruler-10", "capset-d7")]
    (tmp_path / "suite.json").write_text(json.dumps({"suite": "mine", "tasks": listed}))
    (tmp_path / "TCSExam/tasks").mkdir(parents=True)
    for task in listed:
        hand_in(tmp_path, task["id"], name, b"-- a proof")
    result = exam(tmp_path / "models", suite=tmp_path / "suite.json", upstream=tmp_path / "TCSExam")
    # The second is upstream's, so it is the checkout that lacks something.
    assert attempts(result) == {
        "golomb-ruler-10": ("valid", 0),
        "capset-d7": ("judge_failed", None),
    }
    assert "has no task capset-d7" in result.warnings["m/capset-d7/1"][0]


def test_a_task_that_needs_the_checkout_is_incomplete_without_it(tmp_path):
    hand_in(tmp_path, "corners-quasipoly", "Task/Basic.lean", b"-- a proof")
    result = exam(tmp_path / "models", suite="lite")
    assert attempts(result) == {"corners-quasipoly": ("judge_failed", None)}
    assert "--upstream" in result.warnings["m/corners-quasipoly/1"][0]


def test_a_broken_record_is_flagged_with_its_value():
    verdict = Verdict("ok", 43, reward=1.27, milestone="record_broken")
    (flag,) = file_attempt._flags("construction", "new.g6", verdict)
    assert (flag.kind, flag.evidence) == ("record_broken", "value 43, reward 1.27")
