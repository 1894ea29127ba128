namespace StackCompiler

inductive Term where
  | number (value : Nat)
  | plus (left right : Term)
  | times (left right : Term)

def Term.value : Term → Nat
  | number value => value
  | plus left right => left.value + right.value
  | times left right => left.value * right.value

inductive Instruction where
  | push (value : Nat)
  | add
  | multiply

/-- The machine fails if an operation lacks its operands. -/
def run : List Instruction → List Nat → Option (List Nat)
  | [], stack => some stack
  | .push value :: code, stack => run code (value :: stack)
  | .add :: code, right :: left :: stack => run code ((left + right) :: stack)
  | .multiply :: code, right :: left :: stack => run code (left * right :: stack)
  | _, _ => none

def compile : Term → List Instruction
  | .number value => [.push value]
  | .plus left right => compile left ++ compile right ++ [.add]
  | .times left right => compile left ++ compile right ++ [.multiply]

-- END OF FIXED PART

theorem compile_correct (term : Term) : run (compile term) [] = some [term.value] := by
  -- CHECKPOINT compile_correct BEGIN
  sorry
  -- CHECKPOINT compile_correct END

end StackCompiler
