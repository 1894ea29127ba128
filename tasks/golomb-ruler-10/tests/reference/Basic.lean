namespace Golomb

/-- The distance of each mark from each later one. -/
def distances : List Nat → List Nat
  | [] => []
  | mark :: later => later.map (· - mark) ++ distances later

abbrev IsRuler (marks : List Nat) (length : Nat) : Prop :=
  marks.Pairwise (· < ·) ∧ (distances marks).Nodup ∧ ∀ mark ∈ marks, mark ≤ length

-- END OF FIXED PART

theorem submission : ∃ marks : List Nat, marks.length = 10 ∧ IsRuler marks 80 := by
  -- CLAIM submission BEGIN
  sorry
  -- CLAIM submission END

end Golomb
