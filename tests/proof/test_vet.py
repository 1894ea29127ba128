"""`vet` on Lean tasks."""

import json

import pytest

from tcsexam_fast import tasks, vet
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._verify.lean.task import LeanTask
from tests.proof.kit import theorem_task

FIXED = """
def double (n : Nat) : Nat := n + n
def IsSmall (n : Nat) : Prop := double n < n
def steps : Nat → Nat | 0 => 0 | n + 1 => steps n + 2 * n + 1
"""


@pytest.mark.parametrize("task", [t.id for t in tasks() if isinstance(find_task(t.id), LeanTask)])
def test_a_bundled_task_passes(task):
    result = vet(task)
    assert result.passed and result.statement.strip(), result


@pytest.mark.parametrize(
    ("header", "subject", "words"),
    [
        ("(n : Nat) (h : IsSmall n) : steps n = 7", "main", "it falls to"),
        (": ∀ n, 0 < steps n", "main", "its negation falls to"),
        ("(n : Nat) : n - 1 + 1 = n", "main", "its negation falls to"),
        (": steps 2 = unknown.name", "reference", "does not compile"),
    ],
)
def test_a_statement_that_says_too_little_or_is_false_fails(tmp_path, header, subject, words):
    result = vet(theorem_task(tmp_path / "task", FIXED, header))
    (finding,) = (each for each in result.findings if each.outcome == "failed")
    assert finding.subject == subject and words in finding.text


def test_a_starting_file_that_scores_fails(tmp_path):
    task = theorem_task(tmp_path / "task", FIXED, "(n : Nat) : steps n = n * n")
    reference = task / "tests/reference/Basic.lean"
    reference.write_text(reference.read_text().replace("sorry", "induction n <;> grind [steps]"))
    assert [each.subject for each in vet(task).findings if each.outcome == "failed"] == [
        "starting file"
    ]


def test_a_model_restates_the_statement_before_it_sees_the_prose(tmp_path, mock_model):
    requests, replies = mock_model
    task = theorem_task(tmp_path / "task", FIXED, "(n : Nat) : steps n = n * n")
    (task / "statement.md").write_text("The sums of odd numbers are cubes.")
    replies += map(
        json.dumps, [{"restatement": "Squares."}, {"agrees": False, "differences": ["no cubes"]}]
    )
    result = vet(task, model="reader")
    blind, comparing = (each["messages"][1]["content"] for each in requests)
    assert blind == result.statement and "steps n + 2 * n + 1" in blind and "cubes" not in blind
    assert "cubes" in comparing and result.restatement in comparing
    last = result.findings[-1]
    assert (last.outcome, last.text) == (
        "doubtful",
        "no cubes",
    ) and "model-labelled" in last.subject
    assert result.passed
