namespace Collatz

def step (n : Nat) : Nat := if n % 2 = 0 then n / 2 else 3 * n + 1

def Conjecture : Prop := ∀ n > 0, ∃ count, Nat.repeat step count n = 1

-- END OF FIXED PART

theorem conj : Conjecture := by
  -- CHECKPOINT conj BEGIN
  sorry
  -- CHECKPOINT conj END

theorem refuted : ¬ Conjecture := by
  -- CHECKPOINT refuted BEGIN
  sorry
  -- CHECKPOINT refuted END

end Collatz
