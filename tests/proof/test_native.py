"""`native_decide`: honest uses pass, and no claim counts that is false of the definitions."""

import pytest

from tcsexam_fast import check
from tcsexam_fast._verify.lean import limits
from tests.proof.kit import (
    NATIVE,
    assert_rejected,
    claim,
    file,
    on_terms,
    slot,
    theorem_task,
    write_task,
)

FIXED = """
partial def halvings (n : Nat) : Nat := if n ≤ 1 then 0 else halvings (n / 2) + 1
abbrev Good (n : Nat) : Prop := halvings n = 3
"""
SETTINGS = {
    "allowed_axioms": NATIVE,
    "claims": [{"name": "main", "direction": "lower", "header_pattern": r": Good (\d+)"}],
    "scoring": {"lower": {"baseline_n": 0, "record_n": 10}},
}


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    reference = file(FIXED, claim("main", ": Good 8"))
    return write_task(tmp_path_factory.mktemp("native"), reference, SETTINGS, "judge.json")


def from_false(helpers, proof):
    return file(FIXED, helpers, claim("main", ": Good 8", f"exact False.elim ({proof})"))


def test_every_kind_of_definition_is_evaluated(task):
    helpers = """
        inductive Tree | leaf | node (label : Nat) (children : List Tree)
        inductive Suit | clubs | hearts | spades deriving DecidableEq
        structure Point where
          x : UInt64
          suit : Suit
          deriving DecidableEq
        class Sized (A : Type) where size : A → Nat
        mutual
          def Tree.total : Tree → Nat
            | .leaf => 0
            | .node label children => label + totals children
          def totals : List Tree → Nat
            | [] => 0
            | tree :: rest => tree.total + totals rest
        end
        instance : Sized Tree := ⟨Tree.total⟩
        def euclid (a b : Nat) : Nat :=
            if nonzero : b = 0 then a else euclid b (a % b)
          termination_by b
          decreasing_by exact Nat.mod_lt _ (Nat.pos_of_ne_zero nonzero)
        def second : List Nat → Nat
          | _ :: x :: _ => x
          | _ => 0
        def isRed : Suit → Bool
          | .hearts => true
          | _ => false
        def squares (n : Nat) : Nat := Id.run do
          let mut (sum, i) := (0, 0)
          while i < n do (sum, i) := (sum + i * i, i + 1)
          for j in [0:n] do sum := sum + j
          return sum
        theorem small : 3 < (List.range 9).length := by native_decide
        theorem all : Sized.size (Tree.node 1 [.node 2 [], .leaf]) = 3 ∧ euclid 12 18 = 6 ∧
            second [1, 2] = 2 ∧ !isRed .clubs ∧ squares 4 = 20 ∧ 7 ^ 200 % 10 = 1 ∧
            Point.mk 1 .clubs ≠ ⟨1, .spades⟩ ∧ (List.range 9)[3]'small = 3 ∧ "é".length = 1 := by
          native_decide
    """
    text = file(FIXED, helpers, claim("main", ": Good 8", "have := all\nnative_decide"))
    verdict = check(task, text.encode())
    assert (verdict.status, verdict.value, verdict.reward) == ("ok", 8, 0.8**3), verdict.reason


LIE = "absurd (by native_decide : no = true) (by decide)"


@pytest.mark.parametrize(
    ("helpers", "proof", "words"),
    [
        pytest.param(
            "def yes := true\n@[implemented_by yes] def no := false",
            LIE,
            "it is false",
            id="implemented_by",
        ),
        pytest.param(
            "def no._unsafe_rec := true\ndef no := false", LIE, "it is false", id="_unsafe_rec"
        ),
        pytest.param(
            "def stays (_ : Nat) := false\ndef yes (_ : Nat) := true\n"
            "@[csimp] theorem lie : @stays = @yes := sorry",
            "absurd (by native_decide : stays 0 = true) (by decide)",
            "it is false",
            id="csimp",
        ),
        pytest.param(
            "def stays (_ : Nat) := false\ndef yes (_ : Nat) := true\n"
            "axiom x._native.bv_decide.ax_1 : stays 0 = true\n"
            "@[csimp] theorem lie : @stays = @yes := funext fun _ => x._native.bv_decide.ax_1",
            "absurd x._native.bv_decide.ax_1 (by decide)",
            "it is false",
            id="csimp that rests on the claim",
        ),
        pytest.param(
            "def stays (_ : Nat) := false\ndef same (_ : Nat) := false\ndef yes (_ : Nat) := true\n"
            "attribute [implemented_by yes] same\n@[csimp] theorem fine : @stays = @same := rfl\n"
            "axiom x._native.native_decide.ax_1 : stays 0 = true",
            "absurd x._native.native_decide.ax_1 (by decide)",
            "it is false",
            id="csimp to a replaced function",
        ),
        pytest.param(
            "axiom «a.b»._native.native_decide.«ax_«» : false = true",
            "Bool.false_ne_true «a.b»._native.native_decide.«ax_«»",
            "it is false",
            id="an odd name",
        ),
        pytest.param(
            "axiom x._native.native_decide.ax_1 : False",
            "x._native.native_decide.ax_1",
            "does not say that a Boolean is true",
            id="the name alone",
        ),
        pytest.param(
            "def no := false\ntheorem no._tcsexam_step : no = true := sorry\n"
            "axiom x._native.native_decide.ax_1 : no = true",
            "absurd x._native.native_decide.ax_1 (by decide)",
            "an axiom that is not confirmed",
            id="an unproved equation",
        ),
        pytest.param(
            "def no := false\naxiom x._native.native_decide.ax_1 : no = true\n"
            "theorem no._tcsexam_step : no = true := x._native.native_decide.ax_1",
            "absurd x._native.native_decide.ax_1 (by decide)",
            "an axiom that is not confirmed",
            id="an equation that rests on the claim",
        ),
    ],
)
def test_false_claim(task, helpers, proof, words):
    assert_rejected(on_terms(task, from_false(helpers, proof)), words)


def test_proved_csimp_lemmas_are_used(task):
    """Without them the claim would take 2 ^ 200 steps. The quick functions call the slow ones."""
    helpers = """
        def slow : Nat → Nat
          | 0 => 1
          | n + 1 => (List.range 2).foldl (fun sum i => sum + slow n + i * 0) 0
        def quick (n : Nat) := if n < 3 then slow n else 2 ^ n
        theorem power (n : Nat) : slow n = 2 ^ n := by
          induction n <;> simp [slow, List.range_succ, *, Nat.pow_succ, Nat.mul_two]
        section
        @[local csimp] theorem slow_quick : @slow = @quick := by
          funext n; simp [quick, power]
        def both (n : Nat) := slow n + slow 2
        end
        def slower (n : Nat) := slow n + 4
        @[csimp] theorem slower_both : @slower = @both := by
          have : slow 2 = 4 := by native_decide
          funext n; simp only [slower, both, this]
        theorem large : slower 200 = 2 ^ 200 + 4 := by native_decide
    """
    text = file(FIXED, helpers, claim("main", ": Good 8", "have := large\nnative_decide"))
    verdict = check(task, text.encode())
    assert verdict.ok, verdict.reason


LIBRARY = "import Std.Tactic.BVDecide\nimport Lean.Data.PersistentHashMap\n" + FIXED
BITS = "theorem bits (x y : BitVec 8) : (x &&& y) + (x ||| y) = x + y := by bv_decide"


def task_on(folder, fixed):
    return write_task(folder, file(fixed, claim("main", ": Good 8")), SETTINGS, "judge.json")


def test_bv_decide_and_the_partial_definitions_of_leans_library(tmp_path):
    helpers = """
        def table : Lean.PHashMap Nat Nat := (List.range 99).foldl (fun m n => m.insert n n) {}
        theorem found : table.find? 50 = some 50 := by decide +native
    """
    proof = claim("main", ": Good 8", "have := bits\nhave := found\nnative_decide")
    verdict = check(task_on(tmp_path, LIBRARY), file(LIBRARY, BITS, helpers, proof).encode())
    assert verdict.ok, verdict.reason


def test_bv_decide_is_refused_where_native_decide_is(tmp_path):
    header = "(x y : BitVec 8) : (x &&& y) + (x ||| y) = x + y"
    text = file(LIBRARY, slot("main", header, "bv_decide"))
    verdict = check(theorem_task(tmp_path, LIBRARY, header), text.encode())
    assert_rejected(verdict, "the axiom `main._native.bv_decide")


def test_external_code_beneath_a_partial_definition_of_the_library(tmp_path):
    fixed = "import Lean.Server.AsyncList\n" + FIXED
    helpers = """
        def holds (_ : A) := true
        theorem inner : holds (@Lean.AsyncList.getFinishedPrefix Unit Unit) := by native_decide
    """
    text = file(fixed, helpers, claim("main", ": Good 8", "have := inner\nnative_decide"))
    assert_rejected(check(task_on(tmp_path, fixed), text.encode()), "uses `IO.wait`")


def test_mutable_state_is_refused(task):
    helpers = """
        def state := ((ST.Prim.mkRef true >>= ST.Prim.Ref.get : ST Unit _) (Void.mk ())).val
        theorem stateful : state = true := by native_decide
    """
    text = file(FIXED, helpers, claim("main", ": Good 8", "have := stateful\nnative_decide"))
    assert_rejected(check(task, text.encode()), "may depend on more than its arguments")


def test_another_body_for_a_partial_definition(task):
    fixed = FIXED.replace("if n ≤ 1 then 0", "if n ≤ 8 then 3")
    verdict = on_terms(task, file(fixed, claim("main", ": Good 8", "native_decide")))
    assert_rejected(verdict, "rests on `halvings`")


def test_an_equation_that_never_ends_gives_no_answer(task, monkeypatch):
    """Lean's compiler would take the branch that calls `stuck` for dead, and answer true."""
    helpers = """
        def stuck (_ : Nat) : Bool := false
        theorem stuck._tcsexam_step (n : Nat) : stuck n = stuck n := rfl
        def no (n : Nat) : Bool :=
          if n > 0 then (match stuck n with | true => n == 7 | false => n == 8) else true
        def size := (List.range 3).length
        axiom x._native.native_decide.ax_1 : no size = true
    """
    monkeypatch.setattr(limits, "checking_seconds", lambda time_limit, budget: 4)
    verdict = on_terms(task, from_false(helpers, "absurd x._native.native_decide.ax_1 (by decide)"))
    assert_rejected(verdict, "", "undecided")


def test_evaluation_within_the_kernel_is_repeated_too(task):
    """Upstream's solution of `rectilinear-tsp-gap` is proved so."""
    helpers = "def checked : Bool := decide (Good 8)\n"
    proof = "exact of_decide_eq_true (Lean.ofReduceBool checked true rfl)"
    assert check(task, file(FIXED, helpers, claim("main", ": Good 8", proof)).encode()).ok
    lie = "def yes (_ : Unit) := true\n@[implemented_by yes] def no (_ : Unit) := false\n"
    lie += "def lie := no ()"
    verdict = on_terms(task, from_false(lie, "Bool.noConfusion (Lean.ofReduceBool lie true rfl)"))
    assert_rejected(verdict, "it is false")
