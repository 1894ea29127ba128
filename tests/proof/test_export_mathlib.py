"""`export_lean` for the tasks that import Mathlib, against stand-ins for what its proofs use."""

import json
import re
import subprocess

import pytest

from tcsexam_fast import InputError, check, export_lean
from tcsexam_fast._catalogue.task import BUNDLED
from tests.proof.kit import NATIVE, STANDARD, file, write_task

LIBRARY = """
set_option synthInstance.maxSize 2048
structure Finset (V : Type) where
  toList : List V
  nodup_toList : toList.Nodup
variable {V : Type}
instance : Membership V (Finset V) := ⟨fun s v => v ∈ s.toList⟩
def Finset.card (s : Finset V) := s.toList.length
theorem Finset.length_toList (s : Finset V) : s.toList.length = s.card := rfl
theorem Finset.mem_toList {v : V} {s : Finset V} : v ∈ s.toList ↔ v ∈ s := .rfl
instance [DecidableEq V] (v : V) (s : Finset V) : Decidable (v ∈ s) :=
  inferInstanceAs (Decidable (v ∈ s.toList))
instance (p : V → Prop) [DecidablePred p] (s : Finset V) : Decidable (∃ v ∈ s, p v) :=
  inferInstanceAs (Decidable (∃ v ∈ s.toList, p v))
def List.toFinset [DecidableEq V] : List V → Finset V
  | [] => ⟨[], .nil⟩
  | v :: rest =>
    let s := rest.toFinset
    if h : v ∈ s.toList then s else ⟨v :: s.toList, List.nodup_cons.mpr ⟨h, s.nodup_toList⟩⟩
theorem List.mem_toFinset [DecidableEq V] {l : List V} {v : V} : v ∈ l.toFinset ↔ v ∈ l := by
  rw [← Finset.mem_toList]
  induction l generalizing v <;> simp only [List.toFinset] <;> grind
instance {n} [DecidableEq V] : DecidableEq (Fin n → V) := fun _ _ =>
  decidable_of_iff _ funext_iff.symm
def hammingDist {n} (x y : Fin n → Fin 2) := (List.finRange n).countP fun i => x i != y i
abbrev ZMod (n : Nat) := Fin n
instance : NatCast (ZMod 3) := ⟨Fin.ofNat 3⟩
instance : Add (Fin 7 → ZMod 3) := ⟨fun x y i => x i + y i⟩
instance : Neg (Fin 7 → ZMod 3) := ⟨fun x i => 0 - x i⟩
"""
COLOURING = """
structure Coloring (N : Nat) where
  color : Fin N → Fin N → Fin 2
  symm : ∀ i j, color i j = color j i
def Has {N} (c : Coloring N) (s : Finset (Fin N)) (k) := ∀ i ∈ s, ∀ j ∈ s, i ≠ j → c.color i j = k
abbrev MonoFree {N} (c : Coloring N) :=
  ∀ s, (s.card = RED → ¬ Has c s 0) ∧ (s.card = BLUE → ¬ Has c s 1)
"""
# The bound is the conjunction of the hypotheses from which upstream's lemma derives it.
HYPOTHESES = [
    "W 1 0 = 0",
    "∀ m < 2 ^ n, m.testBit 0 → ∀ j i : Fin n, j ≠ 0 → i ≠ j → m.testBit j → m.testBit i →\n"
    "    W m j ≤ W (m ^^^ 2 ^ j.val) i + c i j",
    "∀ j, j ≠ 0 → T ≤ W (2 ^ n - 1) j + c j 0",
    "∀ u v, y u v = y v u",
    "∀ u, y u u = 0",
    "∀ u v, y u v ≤ D",
    "∀ v, total (y v) = 2 * D",
    "∀ m < 2 ^ n, m ≠ 0 → m ≠ 2 ^ n - 1 → 2 * D ≤ total fun u : Fin n => total fun v : Fin n =>\n"
    "    if m.testBit u ∧ ¬ m.testBit v then y u v else 0",
    "p * (total fun u => total fun v => c u v * y u v) ≤ q * (2 * (T * D))",
]
TOURS = f"""
set_option synthInstance.maxSize 2048
variable {{n : Nat}} [NeZero n]
def total (f : Fin n → Nat) := ((List.finRange n).map f).sum
def GapLB (c : Fin n → Fin n → Nat) (a : Rat) :=
  ∃ (W : Nat → Fin n → Nat) (y : Fin n → Fin n → Nat) (D T p q : Nat), a = (p : Rat) / q ∧
  {" ∧ ".join(f"({each})" for each in HYPOTHESES)}
theorem gapLB_of_cert (_ : 2 ≤ n) (c : Fin n → Fin n → Nat) (W : Nat → Fin n → Nat)
    (y : Fin n → Fin n → Nat) (D T : Nat) (_ : 0 < D) (a : Rat) (p q : Nat) (_ : 0 < q)
    (h : a = (p : Rat) / q) {" ".join(f"(h{at} : {each})" for at, each in enumerate(HYPOTHESES))} :
    GapLB c a := ⟨W, y, D, T, p, q, h, {", ".join(f"h{at}" for at in range(len(HYPOTHESES)))}⟩
abbrev Matrix (n) := Fin n → Fin n → Nat
def SimpleAdj (a : Matrix n) := ∀ u v, a u v = a v u ∧ a u v ≤ 1 ∧ a u u = 0
def MetricCost (d : Matrix n) := ∀ u v w, d u w ≤ d u v + d v w
def EdgeConsistent (a d : Matrix n) := ∀ u v, a u v = 1 → d u v = 1
def PathsOk (a d : Matrix n) (paths : List (List Nat)) := ∀ u v : Fin n,
  let p := (paths.getD (u * n + v) []).map (Fin.ofNat n)
  p.head? = u ∧ p.getLast? = v ∧ p.length = d u v + 1 ∧ (p.zip p.tail).all (a.uncurry · == 1)
def OfGraph (n) [NeZero n] (a d : Matrix n) (r : Rat) := 3 ≤ n ∧ n ≤ 20 ∧ SimpleAdj a ∧
  MetricCost d ∧ EdgeConsistent a d ∧ (∃ paths, PathsOk a d paths) ∧ GapLB d r
def OfPoints (n) [NeZero n] (x y : Fin n → Int) (r : Rat) := 2 ≤ n ∧ n ≤ 16 ∧
  (∀ u v, x u = x v → y u = y v → u = v) ∧
  GapLB (fun u v => (x u - x v).natAbs + (y u - y v).natAbs) r
"""
ANCHORS = {"scoring": {"baseline_n": 1, "record_n": 2}}


def marked(fixed, header):
    """Upstream has `by` within the markers in these tasks."""
    body = "-- CLAIM lower BEGIN\nby\n  sorry\n-- CLAIM lower END"
    pattern = re.escape(f": {header}").replace(re.escape("{k}"), "([0-9]+)")
    reference = file(fixed, f"theorem lower :\n  {header.replace('{k}', '2')} :=\n{body}")
    return reference, {"claims": [{"name": "lower", "header_pattern": pattern}], **ANCHORS}


def unmarked(fixed, header):
    templates = {"upper": "∀ n : Nat, n ≤ {k}", "lower": header}
    return file(fixed), {"statement_templates": templates, **ANCHORS}


def interface(statement, kinds):
    start = ["def certN := 3", "instance : NeZero certN := ⟨by decide⟩"]
    start += [f"def {name} : {kind} := default" for name, kind in kinds.items()]
    names = ["certN", *kinds, "claimedAlpha"]
    main = f"def claimedAlpha : Rat := 1\ntheorem main : {statement} {' '.join(names)} := sorry"
    settings = {"interface_defs": names, "baseline_alpha": "1", "standing_alpha": "2"}
    return file(TOURS, *start, main), settings


def ramsey(red, blue):
    fixed = LIBRARY + COLOURING.replace("RED", str(red)).replace("BLUE", str(blue))
    return marked(fixed, "∃ c : Coloring {k}, MonoFree c")


EVERY_WORD = "∀ w < 1024, ∃ c ∈ S, hammingDist (fun i => Fin.ofNat 2 (w >>> i.val)) c ≤ 1"
TASKS = {
    "binary-code-a22-10": marked(
        LIBRARY,
        "∃ S : List (Fin 22 → Fin 2), S.Pairwise (hammingDist · · ≥ 10) ∧ {k} ≤ S.length",
    ),
    "binary-code-a24-10": marked(
        f"{LIBRARY}abbrev Far (S : Finset (Fin 24 → Fin 2)) :=\n"
        "  ∀ x ∈ S, ∀ y ∈ S, x ≠ y → 10 ≤ hammingDist x y",
        "∃ S, Far S ∧ {k} ≤ S.card",
    ),
    "capset-d7": unmarked(
        f"{LIBRARY}def IsCap (S : Finset (Fin 7 → ZMod 3)) :=\n"
        "  ∀ x ∈ S, ∀ y ∈ S, x ≠ y → -(x + y) ∉ S",
        "∃ S, IsCap S ∧ S.card ≥ {k}",
    ),
    "covering-code-k10": unmarked(
        f"{LIBRARY}abbrev Covers (S : Finset (Fin 10 → Fin 2)) := {EVERY_WORD}",
        "∃ S, Covers S ∧ S.card ≤ {k}",
    ),
    "ramsey-r46": ramsey(4, 6),
    "ramsey-r3-10": ramsey(3, 10),
    "graph-tsp-gap": interface("OfGraph", dict.fromkeys(["certAdj", "certDist"], "Matrix certN")),
    "rectilinear-tsp-gap": interface(
        "OfPoints", dict.fromkeys(["certPX", "certPY"], "Fin certN → Int")
    ),
}
THREE_PATHS = [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)]
THREE_PATHS += [edge for at in range(3) for edge in [(at, 6 + at), (6 + at, 3 + at)]]
WITNESSES = {
    "capset-d7": [[*bits, 0, 2, 1, 0] for bits in [(0, 0, 1), (0, 1, 1), (1, 0, 2), (1, 1, 2)]],
    "covering-code-k10": "\n".join(
        f"{word:010b}"
        for word in range(1024)
        if not any((word & mask).bit_count() % 2 for mask in (0b1010101, 0b1100110, 0b1111000))
    ).encode(),
    "graph-tsp-gap": THREE_PATHS,
    "rectilinear-tsp-gap": b"1 2\n2.5 2.5\n2 1.5\n3 0.5\n1.5 1.5\n1 3\n0.5 0\n",
}


def checkout(root, task, reference, settings, axioms=NATIVE):
    settings = {"allowed_axioms": axioms, **settings}
    write_task(root / "tasks" / "construction" / task, reference, settings, "judge.json")
    return root


@pytest.mark.parametrize("task", TASKS)
def test_the_judge_gives_the_witnesss_value(tmp_path, task):
    upstream = checkout(tmp_path, task, *TASKS[task])
    export = export_lean(
        task, WITNESSES.get(task, BUNDLED / task / "baseline.txt"), upstream=upstream
    )
    assert export.verdict.ok, export.verdict.reason
    verdict = check(task, export.text.encode(), upstream=upstream)
    assert (verdict.status, verdict.value) == ("ok", export.verdict.value), verdict.reason
    assert verdict.value > 1


def test_the_search_for_cliques_finds_one(tmp_path, lean):
    upstream = checkout(tmp_path, "ramsey-r46", *ramsey(3, 6))
    text = export_lean("ramsey-r46", BUNDLED / "ramsey-r46/baseline.txt", upstream=upstream).text
    (tmp_path / "Basic.lean").write_text(text.replace("witnessColor 0 4", "witnessColor 0 3"))
    done = subprocess.run(
        [lean, "--json", tmp_path / "Basic.lean"], capture_output=True, timeout=300
    )
    errors = [json.loads(line)["data"] for line in done.stdout.splitlines()]
    assert any("noClique" in error and "is false" in error for error in errors), errors


@pytest.mark.parametrize("task", ["ramsey-r55", "tsp-gap"])
def test_a_task_that_forbids_native_decide_is_refused(tmp_path, task):
    if task == "tsp-gap":
        reference, settings = TASKS["graph-tsp-gap"]
        checkout(tmp_path, task, reference, settings | {"namespace": "TSPGap"})
    else:
        checkout(tmp_path, task, *ramsey(5, 5), STANDARD)
    with pytest.raises(InputError, match="forbids `native_decide`"):
        export_lean(task, tmp_path / "absent", upstream=tmp_path)
