/-
Whether the submission states what the reference states.

Two statements mean the same if they are the same term, and every constant beneath them is either
imported or has the same declaration in both files. The two files have the same imports, and
neither can declare an imported name again. Harmless differences are gone by now: compiling has
turned them into proofs (Restate.lean).
-/
module

public import Declarations

public section

open Lean

namespace TcsExam

structure Comparison where
  reference : Index
  submission : Index
  /-- The theorems whose proofs the reference leaves open. -/
  slots : Array Name

/-- A declaration of one side, less what has no bearing on its meaning. -/
def Comparison.essence? (sides : Comparison) (side : Index) (name : Name) : Option Declaration :=
  (side.find? name).map fun
    | .defnDecl it => .defnDecl { it with hints := .opaque }
    | .thmDecl it =>
      if !sides.slots.contains name then .thmDecl it else
      let type := withoutHelpers side.find? it.type
      .thmDecl { it with type, value := type }
    | other => other

def Comparison.requireSameBeneath (sides : Comparison) (term : Expr) : Except String Unit := do
  let next name := match sides.essence? sides.reference name with
    | some declaration@(.opaqueDecl _) => (constantsIn (termsOf declaration)).push (stepName name)
    | some declaration => constantsIn (termsOf declaration)
    | none => #[]
  for (name, _) in reachable (constantsIn #[term]) next do
    if sides.essence? sides.reference name != sides.essence? sides.submission name then
      let name := if name == stepName name.getPrefix then name.getPrefix else name
      throw s!"the statement rests on {shown name}, which differs from the reference's"

def Comparison.requireSameTerm (sides : Comparison) (wanted found : Expr) : Except String Unit := do
  let wanted := withoutHelpers sides.reference.find? wanted
  let found := withoutHelpers sides.submission.find? found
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
