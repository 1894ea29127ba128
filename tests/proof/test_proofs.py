"""Theorems, ladders and conjectures, under upstream's source rules."""

import gzip
import re

import pytest

from tcsexam_fast import check, tasks
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._verify.lean import checking
from tcsexam_fast._verify.lean.lexing import Source
from tests.proof.kit import (
    assert_rejected,
    file,
    slot,
    solution,
    starting_file,
    theorem_task,
    write_task,
)

SOLVED = {
    "insertion-sort": "`sort_correct` is proved",
    "stack-compiler": "`compile_correct` is proved",
    "decision-tree-depth": "`depth_bound` is proved",
    "greedy-change": "the conjecture is refuted",
    "golomb-ruler-10": "`submission` is proved",
}


@pytest.mark.parametrize("task", SOLVED)
def test_bundled_solution(task):
    verdict = check(task, solution(task))
    assert (verdict.status, verdict.reward, verdict.reason) == ("ok", 1, SOLVED[task])


@pytest.mark.parametrize("task", [*SOLVED, "collatz"])
def test_starting_file(task):
    assert_rejected(check(task, starting_file(task)), "the proof contains `sorry`")
    assert starting_file(task).read_text() in tasks(task).statement


def test_contradiction_with_helpers_and_an_instance_in_a_windows_file(tmp_path):
    """The helper's matcher is reused for the statement, which so differs from the reference's."""
    header = "(pairs : List (Prod Nat Nat)) : (pairs.map fun (a, b) => a + b).length ≤ pairs.length"
    task = theorem_task(tmp_path, "def unused := 0", header)
    helpers = """
        def total : Prod Nat Nat → Nat := fun (a, b) => a + b
        structure Count where value : Nat
        instance : LT Count := ⟨fun a b => a.value < b.value⟩
        private theorem absurdity (c : Count) (less : c < c) : False := Nat.lt_irrefl _ less
    """
    proof = """
        refine Classical.byContradiction fun more => absurdity ⟨pairs.length⟩ ?_
        rw [List.length_map] at more
        exact Nat.lt_of_not_le more
    """
    text = "\ufeff" + file("def unused := 0", helpers, slot("main", header, proof))
    verdict = check(task, gzip.compress(text.replace("\n", "\r\n").encode()))
    assert (verdict.status, verdict.reward, verdict.checkpoint_credit) == ("ok", 1, None), verdict


def with_proof(task, name, proof):
    text = solution(task).read_text()
    body = rf"(?<={name} BEGIN\n).*?(?=  -- CHECKPOINT {name} END)"
    return re.sub(body, f"  {proof}\n", text, flags=re.DOTALL)


def test_leans_message_and_line():
    text = with_proof("stack-compiler", "compile_correct", "exact missing_lemma")
    line = text.splitlines().index("  exact missing_lemma") + 1
    assert_rejected(check("stack-compiler", text.encode()), f"line {line}: Unknown identifier")


def test_an_error_outside_the_slots_rejects_the_file():
    text = solution("greedy-change").read_text() + "example : 1 = 2 := rfl\n"
    assert_rejected(check("greedy-change", text.encode()), f"line {text.count(chr(10))}: ")


def test_an_error_in_the_unused_twin_does_no_harm():
    assert check("greedy-change", with_proof("greedy-change", "conj", "rfl").encode()).reward == 1


def test_a_refutation_cannot_lean_on_its_twin():
    proof = "exact absurd (conj [4, 3, 1] [3, 3] (by decide) (by decide) (by decide)) (by decide)"
    verdict = check("greedy-change", with_proof("greedy-change", "refuted", proof).encode())
    assert_rejected(verdict, "`refuted`: the proof depends on `sorry` (in `GreedyChange.conj`)")


def test_checkpoint_credit_is_no_reward():
    text = with_proof("decision-tree-depth", "few_leaves", "sorry")
    verdict = check("decision-tree-depth", text.encode())
    assert_rejected(verdict, "checkpoints passed: result_is_leaf, depth_bound")
    assert verdict.checkpoint_credit == 0.75


def open_task(folder, spelling):
    def text(case="sorry", conj="sorry", refuted="sorry"):
        slots = [
            ("case", ": 1 = 1", case),
            ("conj", ": True", conj),
            ("refuted", ": ¬ False", refuted),
        ]
        return file("namespace Open", *(slot(*each) for each in slots)).encode()

    settings = {"namespace": "Open", "checkpoints": [{"name": "case"}], **spelling}
    return write_task(folder, text().decode(), settings), text


def test_outcomes_of_an_open_task(tmp_path):
    task, text = open_task(tmp_path, {"mains": ["conj", "refuted"]})
    assert check(task, text(conj="trivial")).reason == "the conjecture is proved"
    both = check(task, text(conj="trivial", refuted="exact id"))
    assert (both.status, both.reward) == ("judge_failed", None)
    assert "inconsistent" in both.reason
    special = check(task, text(case="rfl", conj="exact (fun _ => trivial) (sorry : 1 = 2)"))
    assert (special.reward, special.checkpoint_credit) == (0, 1)


@pytest.mark.parametrize(
    "spelling",
    [
        {"main_slots": ["conj", "refuted"]},
        {"conjecture": "conj", "refutation": "refuted"},
        {"slots": {"full_credit": ["conj", "refuted"]}},
    ],
)
def test_spellings_of_the_main_slots(tmp_path, spelling):
    task = find_task(open_task(tmp_path, spelling)[0])
    assert task.track == "open"
    assert checking.load_problem(task).reference.names == ("Open.case", "Open.conj", "Open.refuted")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "  intro optimal",
            "  intro optimal\n  admit",
            "`refuted`: line 22: the proof contains `admit`",
        ),
        ("end GreedyChange", "axiom a : True", "line 25: `axiom` is forbidden"),
        ("end GreedyChange", "# eval 1", "`# eval` is forbidden"),
        ("end GreedyChange", 'def a := s!"{(unsafe 1)}"', "`unsafe` is forbidden"),
        ("end GreedyChange", 'def a := "native_decide"', "`native_decide` is forbidden"),
        ("end GreedyChange", "def «a macro» := 1", "`macro` is forbidden"),
        ("end GreedyChange", "/- /- -/", "line 25: this comment never ends"),
        ("end GreedyChange", "theorem conj : True := trivial", "a second `theorem conj`"),
        ("| [], _ => 0", "| [], _ => 1", "line 5: the fixed part was changed: found `1`"),
        ("largest value", "least value", "the fixed part was changed"),
        ("-- END OF FIXED PART", "", "`-- END OF FIXED PART` is missing"),
        (": ¬ Conjecture", ": ¬ False", "line 19: the statement of `refuted` was changed"),
        ("refuted BEGIN", "refuted BEGIN now", "`-- CHECKPOINT refuted BEGIN` is missing"),
        ("theorem conj ", "theorem conj' ", "no line begins with `theorem conj`"),
        ("namespace", "\udcff", "line 1: not UTF-8"),
    ],
)
def test_source_rule(old, new, words):
    text = solution("greedy-change").read_text().replace(old, new)
    assert_rejected(check("greedy-change", text.encode(errors="surrogateescape")), words)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("a -- b\nc /- d /- e -/ f -/ g --", "a c g"),
        ('a "b -- \\" c" d', "a d"),
        ('a r#"b " c"# d', "a d"),
        ("a '\"' h' 'b' c'' d", "a h' c'' d"),
        ('s!"a {b {c} "d"} e {f}" g', "s! b {c} f g"),
        ('logInfo "a {b}" "{c}"', "logInfo b"),
        ("«a -- b» c", "«a -- b» c"),
    ],
)
def test_what_counts_as_code(text, code):
    source = Source(text)
    assert " ".join(source.code.split()) == code
    assert len(source.code) == len(source.without_comments) == len(text)
