"""Honest proofs whose statement Lean reads a little otherwise, and their dishonest neighbours."""

import pytest

from tcsexam_fast import check
from tests.proof.kit import assert_rejected, file, on_terms, slot, theorem_task, write_task

FIXED = """
variable {A : Type _}
class Positive (n : Nat) : Prop where out : 0 < n
instance : Positive 5 := ⟨by decide⟩
instance : Positive 6 := ⟨by decide⟩
def last (n : Nat) [Positive n] : Fin n := ⟨n - 1, Nat.sub_one_lt_of_lt Positive.out⟩
def Even (n : Nat) : Prop := n % 2 = 0
instance (priority := low) (n : Nat) : Decidable (Even n) := inferInstanceAs (Decidable (_ = _))
"""
# For each slot, its header and a proof.
SLOTS = {
    "universes": ("{B C : Type _} (a : A) (f : Prod A B → C) (b : B) : f (a, b) = f (a, b)", "rfl"),
    "proposition": (": (last 5).val = 4", "rfl"),
    "decidable": (
        "(n : Nat) : (if Even (if Even n then 0 else 2) then 1 else 0) = 1",
        "by_cases even : Even n <;> simp only [even, if_true, if_false] <;> exact if_pos rfl",
    ),
    "function": (
        "(all : List Nat) : (all.filter fun n => Even n).length ≤ all.length",
        "exact List.length_filter_le _ _",
    ),
    "unfolding": (": (default : Nat) = 0", "rfl"),
    "main": (
        "{B : Type _} (b : B) : (fun (x, _) => x) (b, 0) = b ∧ (last 5).val = 4",
        "exact ⟨universes 0 Prod.snd b, proposition⟩",
    ),
}
# Seven more universes, so that those of the first slot are numbered 9 and 10, which sort as text.
HELPERS = """
variable {D E F G H I J : Type _}
instance own : Positive 5 := ⟨Nat.succ_pos 4⟩
instance zero : Inhabited Nat := ⟨0⟩
open Classical
"""


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    slots = [slot(name, header) for name, (header, _) in SLOTS.items()]
    settings = {"main": "main", "checkpoints": [{"name": name} for name in SLOTS]}
    return write_task(tmp_path_factory.mktemp("ladder"), file(FIXED, *slots), settings)


def attempt(helpers, **proofs):
    slots = [slot(name, header, proofs.get(name, proof)) for name, (header, proof) in SLOTS.items()]
    return file(FIXED, helpers, *slots)


def test_other_universes_and_instances_that_change_nothing(ladder):
    verdict = check(ladder, attempt(HELPERS).encode())
    assert (verdict.status, verdict.reward) == ("ok", 1), verdict.reason


def test_a_restated_checkpoint_counts_and_can_be_assumed(ladder):
    verdict = check(ladder, attempt(HELPERS, universes="sorry").encode())
    assert_rejected(verdict, "passed: proposition, decidable, function, unfolding, main")


def test_instances_that_are_unproved_or_change_the_meaning(ladder):
    helpers = """
        instance own : Positive 5 := sorry
        axiom oracle (n : Nat) : Decidable (Even n)
        noncomputable instance (n : Nat) : Decidable (Even n) := oracle n
        instance one : Inhabited Nat := ⟨1⟩
    """
    text = attempt(helpers, unfolding="rfl").replace("(default : Nat) = 0", "(default : Nat) = 1")
    verdict = on_terms(ladder, text)
    assert_rejected(verdict, "checkpoints passed: universes;")
    assert "`proposition`: the proof depends on `sorry`" in verdict.reason
    assert "`function`: the proof depends on the axiom `oracle`" in verdict.reason
    assert "`unfolding`: the statement, as Lean reads it, differs" in verdict.reason


@pytest.mark.parametrize(
    "header",
    [
        "(A B : Type u) (a : A) (_ : B) : a = a",
        "(A : Type u) (B : Type (max u v)) (a : A) (_ : B) : a = a",
        "(A : Type u) (B : Type (v + 1)) (a : A) (_ : B) : a = a",
        "(A : Type u) (B : Type v) [Subsingleton B] (a : A) (_ : B) : a = a",
    ],
    ids=["two made one", "a maximum", "a successor", "one more instance"],
)
def test_a_special_case_is_not_the_statement(tmp_path, header):
    task = theorem_task(tmp_path, "", "(A : Type u) (B : Type v) (a : A) (_ : B) : a = a")
    assert_rejected(on_terms(task, file("", slot("main", header, "rfl"))), "the reference's")


def test_a_class_with_data_is_not_taken_for_one_without(tmp_path):
    fixed = "class Size where value : Nat\ninstance : Size := ⟨1⟩"
    header = ": Size.value = 2"
    helpers = "instance two : Size := ⟨2⟩\ninstance lie : Subsingleton Size := sorry"
    text = file(fixed, helpers, slot("main", header, "rfl"))
    assert_rejected(on_terms(theorem_task(tmp_path, fixed, header), text), "`sorry` (in `lie`)")
