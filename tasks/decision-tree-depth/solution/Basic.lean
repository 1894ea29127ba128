namespace DecisionTree

inductive Tree (Input Outcome : Type) where
  | answer (outcome : Outcome)
  | ask (question : Input → Bool) (yes no : Tree Input Outcome)

variable {Input Outcome : Type}

def Tree.result (input : Input) : Tree Input Outcome → Outcome
  | answer outcome => outcome
  | ask question yes no => if question input then yes.result input else no.result input

def Tree.leaves : Tree Input Outcome → List Outcome
  | answer outcome => [outcome]
  | ask _ yes no => yes.leaves ++ no.leaves

def Tree.depth : Tree Input Outcome → Nat
  | answer _ => 0
  | ask _ yes no => max yes.depth no.depth + 1

-- END OF FIXED PART

open Classical in
theorem length_le_of_subset {small large : List Outcome} (distinct : small.Nodup)
    (subset : small ⊆ large) : small.length ≤ large.length := by
  induction distinct generalizing large with
  | nil => exact Nat.zero_le _
  | @cons first rest fresh _ ih =>
    have member : first ∈ large := subset List.mem_cons_self
    have shorter := @ih (large.erase first) fun other inRest =>
      (List.mem_erase_of_ne (fresh other inRest).symm).mpr (subset (.tail _ inRest))
    rw [List.length_erase_of_mem member] at shorter
    exact Nat.add_le_of_le_sub (List.length_pos_of_mem member) shorter

theorem result_is_leaf (tree : Tree Input Outcome) (input : Input) :
    tree.result input ∈ tree.leaves := by
  -- CHECKPOINT result_is_leaf BEGIN
  induction tree with
  | answer outcome => exact .head _
  | ask question yes no inYes inNo =>
    unfold Tree.result
    split
    · exact List.mem_append_left _ inYes
    · exact List.mem_append_right _ inNo
  -- CHECKPOINT result_is_leaf END

theorem few_leaves (tree : Tree Input Outcome) : tree.leaves.length ≤ 2 ^ tree.depth := by
  -- CHECKPOINT few_leaves BEGIN
  induction tree with
  | answer outcome => exact Nat.le_refl 1
  | ask question yes no fewYes fewNo =>
    have left := Nat.pow_le_pow_right Nat.two_pos (Nat.le_max_left yes.depth no.depth)
    have right := Nat.pow_le_pow_right Nat.two_pos (Nat.le_max_right yes.depth no.depth)
    simp only [Tree.leaves, Tree.depth, List.length_append, Nat.pow_succ]
    omega
  -- CHECKPOINT few_leaves END

theorem depth_bound (tree : Tree Input Outcome) (inputs : List Input)
    (distinct : (inputs.map tree.result).Nodup) : inputs.length ≤ 2 ^ tree.depth := by
  -- CHECKPOINT depth_bound BEGIN
  have subset : inputs.map tree.result ⊆ tree.leaves := fun outcome member => by
    obtain ⟨input, _, rfl⟩ := List.mem_map.mp member
    exact result_is_leaf tree input
  simpa using Nat.le_trans (length_le_of_subset distinct subset) (few_leaves tree)
  -- CHECKPOINT depth_bound END

end DecisionTree
