/-
Turns a theorem of the submission into the reference's, where Lean read the same text a little
differently in the two files: it numbered the universes otherwise, or it found another instance.

This is part of compiling, and none of it is believed. It writes a proof that the two statements are
equal. The judge replays that proof like any other, and still takes only the reference's own term.
-/
module

public import Declarations
import Lean.AddDecl
import Lean.HeadIndex
import Lean.Meta.AppBuilder
import Lean.Meta.CollectFVars
import Lean.Meta.Transform
import Lean.Util.CollectLevelParams

open Lean Meta

namespace TcsExam

/-- Two instances of a class that has at most one, as functions of the variables in them. -/
structure Difference where
  numVariables : Nat
  found : Expr
  wanted : Expr

def Difference.of (found wanted : Expr) : MetaM Difference := do
  let used := collectFVars (collectFVars {} found) wanted
  let (_, _, variables) ← removeUnused (← getLCtx).getFVars used
  return ⟨variables.size, ← mkLambdaFVars variables found, ← mkLambdaFVars variables wanted⟩

def isSubsingleton (type : Expr) : MetaM Bool :=
  return (← synthInstance? (← mkAppM ``Subsingleton #[type])).isSome

/-- The first one from the left. Throws if the terms differ in something that could matter. -/
partial def difference? (found wanted : Expr) : MetaM (Option Difference) := do
  if found == wanted || (← isProof found) then return none
  let type ← inferType found
  let isInstance := (← isClass? type).isSome
  if isInstance && (← isSubsingleton type) then
    if ← withReducible (isDefEq found wanted) then return none
    return some (← Difference.of found wanted)
  match found, wanted with
  | .lam _ domain body _, .lam _ wantedDomain wantedBody _
  | .forallE _ domain body _, .forallE _ wantedDomain wantedBody _ =>
    if let some first ← difference? domain wantedDomain then return first
    withLocalDeclD `x domain fun it =>
      difference? (body.instantiate1 it) (wantedBody.instantiate1 it)
  | .proj _ _ inner, .proj _ _ wantedInner => difference? inner wantedInner
  | _, _ =>
    if found.isApp && found.toHeadIndex == wanted.toHeadIndex &&
        found.getAppNumArgs == wanted.getAppNumArgs then
      return ← (found.getAppArgs.zip wanted.getAppArgs).findSomeM? (difference?.uncurry)
    if ← withTransparency (if isInstance then .default else .reducible) (isDefEq found wanted) then
      return none
    throwError "the statements differ"

/-- Puts `other` wherever the instance occurs, since the type of one use may mention another. -/
def Difference.replace (difference : Difference) (other term : Expr) : MetaM Expr :=
  transform term (post := fun part => withNewMCtxDepth do
    let (holes, _, pattern) ← lambdaMetaTelescope difference.found difference.numVariables
    let isAlike := part.toHeadIndex == pattern.toHeadIndex &&
      part.getAppNumArgs == pattern.getAppNumArgs
    unless ← pure isAlike <&&> withReducible (isDefEq pattern part) do return .done part
    let replaced ← instantiateMVars (mkAppN other holes)
    return .done (if replaced.hasExprMVar then part else replaced))

/-- Proves `found = wanted`, by removing one difference after another from both sides. -/
def proveEqual (maxDifferences : Nat) (equation : Expr) : MetaM Expr := do
  let some (_, found, wanted) := equation.eq? | throwError "no equation"
  let some difference ← difference? found wanted | mkEqRefl found
  let fewer + 1 := maxDifferences | throwError "too many differences"
  let motive ← withLocalDeclD `instance (← inferType difference.found) fun it => do
    mkLambdaFVars #[it] (← difference.replace it equation)
  let rest ← proveEqual fewer (← Core.betaReduce (motive.beta #[difference.wanted]))
  mkEqNDRec motive rest (← mkAppM ``Subsingleton.elim #[difference.wanted, difference.found])

def maxDifferences : Nat := 200

/-- The name of the theorem with the statement that the rest of the submission knows. -/
public def asReadName (name : Name) : Name :=
  .str name "_tcsexam_as_read"

/-- A submission's theorem in three steps, each of which is proved from the one before. -/
public structure Restated where
  /-- The theorem as it was given, under a new name. -/
  given : TheoremVal
  /-- The reference's statement, under the theorem's own name. -/
  wanted : TheoremVal
  /-- The given statement again. Later proofs use this, so that they may assume a checkpoint. -/
  asRead : TheoremVal

/-- `found` and `wanted` have their helpers written out. Throws unless they say the same. -/
public def restate (given : TheoremVal) (found : Expr) (wanted : ConstantVal) : MetaM Restated := do
  -- Universes are paired in the order in which they first occur.
  let theirs := (collectLevelParams {} found).params.toList
  let ours := (collectLevelParams {} wanted.type).params.toList
  if theirs.length != ours.length then throwError "the universes differ"
  let translate (source target names : List Name) : List Level :=
    names.map fun name => ((source.zip target).lookup name).elim .zero .param
  let goal := wanted.type.instantiateLevelParams ours (theirs.map .param)
  let proof ← proveEqual maxDifferences (← zetaReduce (← mkEq found goal))
  let name := given.name
  let (givenName, equalName) := (name.str "_tcsexam_given", name.str "_tcsexam_equal")
  let levels := given.levelParams.map Level.param
  addDecl <| .thmDecl
    { name := equalName, levelParams := given.levelParams, type := ← mkEq found goal
      value := ← instantiateMVars proof }
  let across (direction : Name) (proof : Expr) :=
    mkApp4 (.const direction [.zero]) found goal (.const equalName levels) proof
  let value := (across ``Eq.mp (.const givenName levels)).instantiateLevelParams
    given.levelParams (translate theirs ours given.levelParams)
  return {
    given := { given with name := givenName }
    wanted := { wanted with value }
    asRead := { given with
      name := asReadName name
      value := across ``Eq.mpr (.const name (translate ours theirs wanted.levelParams)) } }

end TcsExam
