"""What goes with ramsey.pyx. _verify/constructions/helpers.py has the contract."""

from itertools import combinations

import numpy as np

from tcsexam_fast._verify.constructions.lean_terms import Term
from tcsexam_fast._verify.constructions.objects import (
    neighbour_sets,
)
from tcsexam_fast._verify.constructions.plain import Params, Value
from tcsexam_fast._verify.constructions.plots import Picture, draw_graph
from tcsexam_fast._verify.constructions.recipes import Recipe, baseline_of, relabelled
from tcsexam_fast._verify.constructions.witness import AnyWitness

# The statement speaks of all sets of vertices, which are far too many. So the proof has a search.
_CLIQUE_SEARCH = """def eachFirst {V : Type} (joined : V → V → Bool) (rest : List V → Bool) :
    List V → Bool
  | [] => true
  | v :: later => rest (later.filter (joined v)) && eachFirst joined rest later

def noClique {V : Type} (joined : V → V → Bool) : Nat → List V → Bool
  | 0, _ => false
  | size + 1, candidates => eachFirst joined (noClique joined size) candidates

theorem noClique_sound {V : Type} [DecidableEq V] (joined : V → V → Bool) (size : Nat) :
    ∀ candidates clique : List V, noClique joined size candidates = true → clique.Nodup →
      clique.length = size → (∀ v ∈ clique, v ∈ candidates) →
      ¬ ∀ u ∈ clique, ∀ v ∈ clique, u ≠ v → joined u v = true := by
  induction size with
  | zero => exact fun _ _ checked => Bool.noConfusion checked
  | succ size smaller =>
    intro candidates clique checked distinct length within complete
    induction candidates with
    | nil =>
      cases clique with
      | nil => exact Nat.noConfusion length
      | cons v _ => exact nomatch within v (.head _)
    | cons first later next =>
      have both := Bool.and_eq_true_iff.mp checked
      have isLater : ∀ v ∈ clique, v ≠ first → v ∈ later := fun v member other =>
        (List.mem_cons.mp (within v member)).resolve_left other
      by_cases member : first ∈ clique
      · refine smaller _ (clique.erase first) both.1 (distinct.erase first) ?_ ?_ ?_
        · rw [List.length_erase_of_mem member, length]; rfl
        · intro v remains
          have found := distinct.mem_erase_iff.mp remains
          exact List.mem_filter.mpr
            ⟨isLater v found.2 found.1, complete first member v found.2 (Ne.symm found.1)⟩
        · exact fun u hu v hv => complete u (List.mem_of_mem_erase hu) v (List.mem_of_mem_erase hv)
      · exact next both.2 fun v hv => isLater v hv fun same => member (same ▸ hv)

theorem no_set {N : Nat} (color : Fin N → Fin N → Fin 2) (shade : Fin 2) (size : Nat)
    (checked : noClique (fun u v => decide (color u v = shade)) size (List.finRange N) = true)
    (s : Finset (Fin N)) (card : s.card = size) : ¬ ∀ i ∈ s, ∀ j ∈ s, i ≠ j → color i j = shade :=
  fun complete => noClique_sound _ size _ s.toList checked s.nodup_toList
    (s.length_toList.trans card) (fun v _ => List.mem_finRange v) fun u hu v hv other =>
      decide_eq_true (complete u (Finset.mem_toList.mp hu) v (Finset.mem_toList.mp hv) other)

def witnessColor {N : Nat} (u v : Fin N) : Fin 2 := Fin.ofNat 2 (witnessEntry u.val v.val)

"""


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    def has_clique(joined: list[set[int]], candidates: set[int], size: int) -> bool:
        if size == 0 or len(candidates) < size:
            return size == 0
        return any(
            has_clique(
                joined, {each for each in candidates & joined[first] if each > first}, size - 1
            )
            for first in candidates
        )

    red = neighbour_sets(witness, params.get("n", 0))
    vertices = set(range(len(red)))
    blue = [vertices - neighbours for neighbours in red]
    return len(red) == value and not (
        has_clique(red, vertices, params["s"]) or has_clique(blue, vertices, params["t"])
    )


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    red = neighbour_sets(witness, params.get("n", 0))
    rows = [[int(other not in neighbours) for other in range(len(red))] for neighbours in red]
    searches = ", ".join(
        f"no_set witnessColor {shade} {params[size]} (by native_decide) s"
        for shade, size in enumerate("st")
    )
    colouring = "⟨witnessColor, by native_decide⟩"
    return Term(rows, colouring, (value,), _CLIQUE_SEARCH, f"fun s => ⟨{searches}⟩")


def draw(picture: Picture) -> None:
    draw_graph(picture, list(combinations(picture.culprit, 2)))


RECIPE = Recipe(baseline_of("ramsey-r55"), np.uint8, relabelled, {"s": 5, "t": 5})
