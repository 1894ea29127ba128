namespace InsertionSort

def insert (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: rest => if x ≤ y then x :: y :: rest else y :: insert x rest

def sort : List Nat → List Nat
  | [] => []
  | x :: rest => insert x (sort rest)

-- END OF FIXED PART

theorem insert_perm (x : Nat) (list : List Nat) : (insert x list).Perm (x :: list) := by
  induction list with
  | nil => exact .refl _
  | cons y rest ih =>
    unfold insert
    split
    · exact .refl _
    · exact (ih.cons y).trans (.swap x y rest)

theorem insert_sorted (x : Nat) {list : List Nat} (sorted : list.Pairwise (· ≤ ·)) :
    (insert x list).Pairwise (· ≤ ·) := by
  induction sorted with
  | nil => exact List.pairwise_singleton _ x
  | @cons y rest least sorted ih =>
    unfold insert
    split
    next below =>
      refine .cons (fun z member => ?_) (.cons least sorted)
      rcases List.mem_cons.mp member with rfl | member
      · exact below
      · exact Nat.le_trans below (least z member)
    next above =>
      refine .cons (fun z member => ?_) ih
      rcases List.mem_cons.mp ((insert_perm x rest).mem_iff.mp member) with rfl | member
      · exact Nat.le_of_not_le above
      · exact least z member

theorem sort_correct (list : List Nat) :
    (sort list).Perm list ∧ (sort list).Pairwise (· ≤ ·) := by
  -- CHECKPOINT sort_correct BEGIN
  induction list with
  | nil => exact ⟨.refl _, .nil⟩
  | cons x rest ih => exact ⟨(insert_perm x _).trans (ih.1.cons x), insert_sorted x ih.2⟩
  -- CHECKPOINT sort_correct END

end InsertionSort
