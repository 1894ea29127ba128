"""Tasks that are only a header and a statement, and what a failed proof is told."""

import json
import pickle

import pytest

from tcsexam_fast import Diagnostic, InputError, check, lean_task
from tcsexam_fast._adapters.scorers import scorer_for
from tests.cli import run_command
from tests.proof.kit import assert_rejected, starting_file

HEADER = "import Std\nset_option maxHeartbeats 400000\nopen Nat\n"
THEOREM = "theorem twice (n : Nat) (h : 0 < n) :\n    n < double n"
STATEMENT = f"def double (n : Nat) := 2 * n\n/-- A theorem that says so. -/\n{THEOREM}"
TASK = lean_task(HEADER, f"{STATEMENT} := by\n")
STEPS = "unfold double\nomega"
PROOF = " := by\n  unfold double\n  omega\n"


@pytest.mark.parametrize(
    "end", ["", ":=", " := by", " := by sorry", " :=\nsorry\n", " := by\r\n  sorry -- left\r\n"]
)
def test_the_ends_of_a_statement(end):
    assert lean_task(HEADER, STATEMENT + end) == TASK


@pytest.mark.parametrize(
    "proof",
    [
        STEPS,
        "  unfold double\r\n  omega\r\n",
        "\ufeffby\n  unfold double\n  omega",
        PROOF,
        ":= Nat.lt_of_lt_of_le (Nat.lt_add_of_pos_left h) (Nat.le_of_eq (Nat.two_mul n).symm)",
        THEOREM + PROOF,
        "theorem helper : True := trivial\n" + THEOREM + PROOF,
        HEADER + STATEMENT + PROOF,
        HEADER.replace("import Std", "import Std\nimport Lean") + STATEMENT + PROOF,
        HEADER.replace("import Std", "") + STATEMENT + PROOF,
    ],
)
def test_the_forms_of_a_proof(proof):
    verdict = check(TASK, proof.encode())
    assert (verdict.status, verdict.reward, verdict.diagnostics) == ("ok", 1, None), verdict


@pytest.mark.parametrize(
    ("proof", "words"),
    [
        ("sorry", "`sorry`"),
        ("", "line 1"),
        (THEOREM.replace("0 < n", "n < 0") + " := by omega", "differs from the reference's"),
        (HEADER + STATEMENT.replace("2 * n", "n + 1") + PROOF, "rests on `double`"),
        ("theorem other : True := trivial", "no such theorem"),
        (f"axiom a : False\n{THEOREM} := a.elim", "the axiom `a`"),
        (
            "have : 0 < 1 := by native_decide\nexact (fun _ => by unfold double; omega) this",
            "axiom",
        ),
    ],
)
def test_it_gets_the_same_comparison(proof, words):
    assert_rejected(check(TASK, proof.encode()), words)


@pytest.mark.parametrize(
    ("header", "statement", "name"),
    [
        ("namespace A.B\nsection\nend\nsection C", "theorem t.{u} (a : Sort u) : True", "A.B.t"),
        ("namespace A\nend A", "protected theorem X.«a b» : True", "X.«a b»"),
        ("namespace A", "theorem first : True := trivial\ntheorem _root_.t' : True", "t'"),
    ],
)
def test_names(header, statement, name):
    assert check(lean_task(header, statement), b"trivial").reason == f"`{name}` is proved"


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("example : True", "no `theorem NAME`"),
        ("abbrev solution : Nat := sorry\ntheorem t : solution = 1 := sorry", "PutnamBench"),
        ("theorem t : True /- open", "never ends"),
        (b"theorem t : True", "must be text"),
    ],
)
def test_a_statement_that_is_none(statement, words):
    with pytest.raises(InputError, match=words):
        lean_task("", statement)


def test_a_statement_that_does_not_compile_is_never_a_zero():
    verdict = check(lean_task("", "theorem t : Nat.absent = 1"), b"rfl")
    assert (verdict.status, verdict.reward) == ("judge_failed", None)


def test_every_error_and_goal_has_its_place():
    proof = (
        "have a : n = n := sorry\n"
        "have b : n = 1 := by rfl\n"
        "have c : n + 0 = n ∧ True := by\n"
        "  constructor\n"
        "  · rfl\n"
        "cases n <;> admit\n"
    )
    found = check(TASK, proof.encode()).diagnostics
    places = [(each.kind, each.line, each.column) for each in found]
    assert places == [("sorry", 1, 18), ("error", 2, 21), ("error", 3, 29), *[("sorry", 6, 12)] * 2]
    assert found[0] == Diagnostic("sorry", 1, 18, "n : Nat\nh : 0 < n\n⊢ n = n")
    assert found[2].text.startswith("unsolved goals\ncase right") and "⊢ True" in found[2].text
    assert "⊢ 0 < double 0" in found[3].text and "case succ" in found[4].text


def test_a_starting_file_is_told_its_goals():
    path = starting_file("decision-tree-depth")
    verdict = check("decision-tree-depth", path)
    lines = path.read_text().split("\n")
    assert [lines[each.line - 1][each.column :] for each in verdict.diagnostics] == ["sorry"] * 3
    printed = run_command("check", "decision-tree-depth", path).stdout
    assert all(str(each) in printed for each in verdict.diagnostics)


def test_a_batch(tmp_path):
    row = {"header": HEADER, "statement": STATEMENT}
    (tmp_path / "proof.lean").write_text(STEPS)
    lines = [
        row | {"proof": STEPS},
        row | {"answer": str(tmp_path / "proof.lean")},
        row | {"proof": "rfl"},
        row | {"proof": STEPS, "task": "collatz"},
    ]
    (tmp_path / "batch").write_text("".join(json.dumps(line) + "\n" for line in lines))
    done = run_command("check", "--batch", tmp_path / "batch")
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [each["status"] for each in answers] == ["ok", "ok", "invalid", "judge_failed"]
    assert answers[2]["diagnostics"][0].items() >= {"kind": "error", "line": 1, "column": 0}.items()


def test_an_adapter_tells_the_model_its_goals():
    scorer = scorer_for({"header": HEADER, "statement": STATEMENT})
    assert scorer.of_reply(f"Here:\n```lean4\n{STEPS}\n```").score == 1
    outcome = scorer.of_reply("```lean\nunfold double\nsorry\n```")
    assert outcome.score == 0
    assert "line 2, column 0: sorry: n : Nat\nh : 0 < n\n⊢ n < 2 * n" in outcome.feedback


def test_it_can_travel():
    assert pickle.loads(pickle.dumps(TASK)) == TASK
