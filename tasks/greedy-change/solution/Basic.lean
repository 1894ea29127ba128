namespace GreedyChange

/-- The number of coins that the greedy rule pays with. The largest value comes first. -/
def greedy : List Nat → Nat → Nat
  | [], _ => 0
  | value :: smaller, amount => amount / value + greedy smaller (amount % value)

def Conjecture : Prop :=
  ∀ values payment : List Nat, values.Pairwise (· > ·) → 1 ∈ values →
    (∀ coin ∈ payment, coin ∈ values) → greedy values payment.sum ≤ payment.length

-- END OF FIXED PART

theorem conj : Conjecture := by
  -- CHECKPOINT conj BEGIN
  sorry
  -- CHECKPOINT conj END

theorem refuted : ¬ Conjecture := by
  -- CHECKPOINT refuted BEGIN
  intro optimal
  exact absurd (optimal [4, 3, 1] [3, 3] (by decide) (by decide) (by decide)) (by decide)
  -- CHECKPOINT refuted END

end GreedyChange
