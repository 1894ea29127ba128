/-
Whether the submission states what the reference states.

Two statements mean the same if they are the same term, and every constant beneath them is either
imported or has the same declaration in both files. The two files have the same imports, and
neither can declare an imported name again.
-/
module

public import Declarations
import Lean.Util.InstantiateLevelParams

public section

open Lean

namespace TcsExam

structure Comparison where
  reference : Index
  submission : Index
  /-- The theorems whose proofs the reference leaves open. -/
  slots : Array Name

/--
Writes out the helpers that Lean invents for a `match` or a proof inside a statement. Lean reuses an
earlier one where it can, so their names depend on what else the file holds.
-/
partial def withoutHelpers (index : Index) (term : Expr) : Expr :=
  term.replace fun
    | .const name levels => do
      guard (privateToUserName name).isInternalDetail
      let (parameters, value) ← match ← index.find? name with
        | .defnDecl it => some (it.levelParams, it.value)
        | .thmDecl it => some (it.levelParams, it.value)
        | _ => none
      withoutHelpers index (value.instantiateLevelParams parameters levels)
    | _ => none

/-- A declaration less what has no bearing on its meaning. -/
def Comparison.essence (sides : Comparison) : Declaration → Declaration
  | .defnDecl it => .defnDecl { it with hints := .opaque }
  | .thmDecl it =>
    .thmDecl (if sides.slots.contains it.name then { it with value := it.type } else it)
  | other => other

def Comparison.requireSameBeneath (sides : Comparison) (term : Expr) : Except String Unit := do
  let next name := match sides.reference.find? name with
    | some declaration@(.opaqueDecl _) => (constantsIn (termsOf declaration)).push (stepName name)
    | some declaration => constantsIn (termsOf (sides.essence declaration))
    | none => #[]
  for (name, _) in reachable (constantsIn #[term]) next do
    let wanted := (sides.reference.find? name).map sides.essence
    if wanted != (sides.submission.find? name).map sides.essence then
      let name := if name == stepName name.getPrefix then name.getPrefix else name
      throw s!"the statement rests on {shown name}, which differs from the reference's"

def Comparison.requireSameTerm (sides : Comparison) (wanted found : Expr) : Except String Unit := do
  let wanted := withoutHelpers sides.reference wanted
  let found := withoutHelpers sides.submission found
  if wanted == found then return ← sides.requireSameBeneath wanted
  let wantedNames := constantsIn #[wanted]
  let strange := (constantsIn #[found]).filter (!wantedNames.contains ·)
  let names := ", ".intercalate ((strange.take 3).toList.map shown)
  let hint := if strange.isEmpty then "" else s!"; only this one mentions {names}"
  throw s!"the statement, as Lean reads it, differs from the reference's{hint}"

def isProof (env : Environment) (term : Expr) : Bool :=
  let sort := do Kernel.whnf env {} (← Kernel.check env {} (← Kernel.check env {} term))
  sort matches .ok (.sort .zero)

/--
For a statement `P a b …` about the `interface`, which the submission defines as it likes. An
argument that is a proof is free too, since all proofs of a proposition are equal.
-/
def Comparison.requireSameApplication (sides : Comparison) (env : Environment)
    (interface : Array Name) (wanted found : Expr) : Except String Unit := do
  sides.requireSameTerm wanted.getAppFn found.getAppFn
  if wanted.getAppNumArgs != found.getAppNumArgs then
    throw "the statement has other arguments than the reference's"
  for wantedArgument in wanted.getAppArgs, foundArgument in found.getAppArgs do
    if let some name := interface.find? wantedArgument.isConstOf then
      unless foundArgument.isConstOf name do throw s!"the statement is not about {shown name}"
    else unless isProof env foundArgument do
      sides.requireSameTerm wantedArgument foundArgument

/-- `env` holds the submission's declarations, which the kernel has accepted. -/
def Comparison.requireSameStatement (sides : Comparison) (env : Environment) (name : Name)
    (interface : Array Name) : Except String Unit := do
  let some (.thmDecl wanted) := sides.reference.find? name
    | throw "the reference has no such theorem"
  let some (.thmDecl found) := sides.submission.find? name | throw "it is not a theorem"
  if wanted.levelParams != found.levelParams then
    throw s!"its universes are {found.levelParams}, and the reference's are {wanted.levelParams}"
  if interface.isEmpty then sides.requireSameTerm wanted.type found.type
  else sides.requireSameApplication env interface wanted.type found.type

end TcsExam
