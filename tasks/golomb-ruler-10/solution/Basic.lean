namespace Golomb

/-- The distance of each mark from each later one. -/
def distances : List Nat → List Nat
  | [] => []
  | mark :: later => later.map (· - mark) ++ distances later

abbrev IsRuler (marks : List Nat) (length : Nat) : Prop :=
  marks.Pairwise (· < ·) ∧ (distances marks).Nodup ∧ ∀ mark ∈ marks, mark ≤ length

-- END OF FIXED PART

theorem submission : ∃ marks : List Nat, marks.length = 10 ∧ IsRuler marks 55 := by
  -- CLAIM submission BEGIN
  exact ⟨[0, 1, 6, 10, 23, 26, 34, 41, 53, 55], rfl, by native_decide⟩
  -- CLAIM submission END

end Golomb
