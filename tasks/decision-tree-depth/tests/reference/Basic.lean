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

theorem result_is_leaf (tree : Tree Input Outcome) (input : Input) :
    tree.result input ∈ tree.leaves := by
  -- CHECKPOINT result_is_leaf BEGIN
  sorry
  -- CHECKPOINT result_is_leaf END

theorem few_leaves (tree : Tree Input Outcome) : tree.leaves.length ≤ 2 ^ tree.depth := by
  -- CHECKPOINT few_leaves BEGIN
  sorry
  -- CHECKPOINT few_leaves END

theorem depth_bound (tree : Tree Input Outcome) (inputs : List Input)
    (distinct : (inputs.map tree.result).Nodup) : inputs.length ≤ 2 ^ tree.depth := by
  -- CHECKPOINT depth_bound BEGIN
  sorry
  -- CHECKPOINT depth_bound END

end DecisionTree
