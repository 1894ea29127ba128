namespace InsertionSort

def insert (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: rest => if x ≤ y then x :: y :: rest else y :: insert x rest

def sort : List Nat → List Nat
  | [] => []
  | x :: rest => insert x (sort rest)

-- END OF FIXED PART

theorem sort_correct (list : List Nat) :
    (sort list).Perm list ∧ (sort list).Pairwise (· ≤ ·) := by
  -- CHECKPOINT sort_correct BEGIN
  sorry
  -- CHECKPOINT sort_correct END

end InsertionSort
