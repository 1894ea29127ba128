/- Runs Lean's verified LRAT checker: `lean --run check_lrat.lean FOLDER...` prints a line for each
folder, "accepted" if its proof.lrat refutes its miter.cnf and "refused" otherwise. -/
import Std.Tactic.BVDecide.LRAT

open Std.Sat Std.Tactic.BVDecide

/-- Reads DIMACS with one clause on each line. -/
def readFormula (path : System.FilePath) : IO (CNF Nat) := do
  let mut formula : CNF Nat := .empty
  for line in ← IO.FS.lines path do
    if line.startsWith "p" || line.startsWith "c" then continue
    let numbers := (line.splitOn " ").filterMap String.toInt?
    let literals := numbers.filter (· != 0)
    formula := formula.add (literals.map fun number => (number.natAbs - 1, decide (number > 0)))
  return formula

def accepts (folder : System.FilePath) : IO Bool := do
  let formula ← readFormula (folder / "miter.cnf")
  match LRAT.parseLRATProof (← IO.FS.readBinFile (folder / "proof.lrat")) with
  | .ok proof => return LRAT.check proof formula
  | .error _ => return false

def main (folders : List String) : IO Unit := do
  for folder in folders do
    IO.println (if ← accepts folder then "accepted" else "refused")
