/-
The verdict. This process reads the submission only as plain data, and runs none of it: with the
reference's imports, it sends each declaration through the kernel, compares the statements, and
walks the proofs for axioms.
-/
module

public import Lean.Data.Json
public import Axioms
import Compare
import Lean.AddDecl

open Lean

namespace TcsExam

public structure Target where
  name : Name
  /-- For checkpoint credit: earlier theorems that may be taken without proof. -/
  assumes : Array Name
  deriving FromJson

public structure Request where
  targets : Array Target
  axioms : Array Name
  native : Bool
  /-- Definitions that the submission chooses. The last is the rational number that it claims. -/
  interface : Array Name
  deriving FromJson

/-- Each name may be given once, whether by the imports, the submission or the kernel. -/
def requireFreshNames (env : Environment) (theory : Theory) : Except String Unit := do
  let index := Index.of theory.declarations
  let mut seen : NameHashSet := {}
  for declaration in theory.declarations do
    let mut names := declaration.getTopLevelNames
    if let .inductDecl _ _ types _ := declaration then
      names := types.flatMap fun type => type.name :: type.ctors.map (·.name)
    for name in names do
      if seen.contains name || env.constants.contains name || (index.recursed? name).isSome then
        throw s!"{shown name} is declared a second time"
      seen := seen.insert name

public structure Replayed where
  env : Kernel.Environment
  /-- For each name that the kernel refused, the first refusal beneath it. -/
  refusals : Std.HashMap Name String := {}

def refusalOf (declaration : Declaration) (error : Kernel.Exception) : IO String := do
  let name := shown (declaration.getNames.headD .anonymous)
  if let .unknownConstant _ unknown := error then
    return s!"{name} uses {shown unknown}, which is unsafe, partial or not properly declared"
  return s!"the kernel refuses {name}: {← (error.toMessageData {}).toString}"

/-- The sandbox holds the limits. -/
def unlimited : Options :=
  maxRecDepth.set (maxHeartbeats.set {} 0) 0

public def replay (env : Kernel.Environment) (theory : Theory) : IO Replayed := do
  let mut state : Replayed := { env }
  for declaration in theory.declarations do
    match state.env.addDecl unlimited declaration with
    | .ok env => state := { state with env }
    | .error error =>
      let inherited := (constantsIn (termsOf declaration)).findSome? (state.refusals[·]?)
      let reason ← inherited.getDM (refusalOf declaration error)
      let refusals := declaration.getNames.foldl (·.insert · reason) state.refusals
      state := { state with refusals }
  return state

/-- Counts the constants that a walk has had to open. -/
abbrev Walking := ExceptT String (StateM Nat)

/-- The axioms of `native_decide` beneath a theorem, which remain to be evaluated. -/
def requireAllowedAxioms (env : Kernel.Environment) (known : Standard) (request : Request)
    (name : Name) (assumed : Array Name := #[]) : Walking (Array Name) := do
  let allowsStandard := standardAxioms.all request.axioms.contains
  let beneath := constantsBeneath env #[name] assumed (allowsStandard && known.contains ·)
  modify (· + beneath.countP fun (it, _) =>
    allowsStandard && known.library.constants.contains it && !known.contains it)
  (axiomsAmong env beneath).filterMapM fun (used, user) => do
    if request.axioms.contains used && standardAxioms.contains used then return none
    if request.native && isNativeName used then return some used
    let place := if user == name then "" else s!" (in {shown user})"
    if used == ``sorryAx then throw s!"the proof depends on `sorry`{place}"
    throw s!"the proof depends on the axiom {shown used}{place}, which the task does not allow"

/-- A claim goes by its place in the theory, because not every name can be read back from text. -/
def placeOf (theory : Theory) (claim : Name) : Except String Nat := do
  let some place := theory.declarations.findIdx? fun declaration =>
      declaration matches .axiomDecl _ && declaration.getNames == [claim]
    | throw s!"the proof depends on the axiom {shown claim}, which is not the submission's"
  return place

partial def naturalOf (env : Environment) (term : Expr) : Option Nat := do
  match ← (Kernel.whnf env {} term).toOption with
  | .lit (.natVal number) => some number
  | .const ``Nat.zero _ => some 0
  | .app (.const ``Nat.succ _) smaller => (naturalOf env smaller).map (· + 1)
  | _ => none

/-- The value of a rational constant, as the kernel computes it. -/
def fractionOf (env : Environment) (name : Name) : Except String String := do
  let numerator := mkApp (mkConst ``Rat.num) (mkConst name)
  let parts := [
    mkApp (mkConst ``Int.toNat) numerator,
    mkApp (mkConst ``Int.natAbs) numerator,
    mkApp (mkConst ``Rat.den) (mkConst name)]
  let evaluate part := (Kernel.check env {} part).toOption *> naturalOf env part
  let some [positive, magnitude, denominator] := parts.mapM evaluate
    | throw s!"{shown name} does not compute to a rational number"
  return s!"{if positive == magnitude then "" else "-"}{magnitude}/{denominator}"

def judgeTarget (theory : Theory) (state : Replayed) (sides : Comparison) (known : Standard)
    (request : Request) (target : Target) : StateM Nat Json := do
  let env := Environment.ofKernelEnv state.env
  let requireStated (name : Name) : Except String Unit := do
    if let some refusal := state.refusals[name]? then throw refusal
    if (state.env.find? name).isNone then throw "there is no such theorem"
    sides.requireSameStatement env name request.interface
  let stated := requireStated target.name
  let complete : Walking Json := do
    stated
    let claims ← requireAllowedAxioms state.env known request target.name
    let places ← (claims.mapM (placeOf theory) : Except String _)
    let value ← (request.interface.back?.mapM (fractionOf env) : Except String _)
    return Json.mkObj [("proved", true), ("native", toJson places), ("value", toJson value)]
  match ← complete.run with
  | .ok outcome => return outcome
  | .error reason =>
    let assumed := target.assumes.filter (requireStated · |>.isOk)
    let follows ← pure (stated.isOk && !assumed.isEmpty) <&&> (·.isOk) <$>
      (requireAllowedAxioms state.env known { request with native := false } target.name assumed).run
    return Json.mkObj [("reason", reason), ("follows", follows)]

def readSubmission (env : Environment) (reference : Theory) (read : IO Theory) : IO Theory := do
  let theory ← read
  if theory.imports != reference.imports then
    let names (it : Theory) := it.imports.toList.eraseDups
    throw <| .userError s!"the file imports {names theory}, and the reference {names reference}"
  IO.ofExcept (requireFreshNames env theory)
  return theory

/-- One outcome for each target, in order, and how many of the library's constants were walked. -/
public def judge (env : Environment) (reference : Theory) (known : Standard) (request : Request)
    (read : IO Theory) : IO Json := do
  let (outcomes, walked) ← match ← (readSubmission env reference read).toBaseIO with
    | .error error => pure (request.targets.map fun _ => Json.mkObj [("reason", toString error)], 0)
    | .ok submission => do
      let state ← replay env.toKernelEnv submission
      let sides := { reference := .of reference.declarations
                     submission := .of submission.declarations
                     slots := request.targets.map (·.name) }
      pure ((request.targets.mapM (judgeTarget submission state sides known request)).run 0)
  return Json.mkObj [("outcomes", .arr outcomes), ("walked", toJson walked)]

end TcsExam
