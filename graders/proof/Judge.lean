/-
The verdict. This process reads the submission only as plain data, and runs none of it: it loads the
reference's imports, sends each declaration through the kernel, compares the statements, and walks
the proofs for axioms.
-/
module

public import Lean.Data.Json
public import Declarations
import Compare
import Format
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

public def importsOf (theory : Theory) : Array Import :=
  theory.imports.map ({ module := · })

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

structure Replayed where
  env : Kernel.Environment
  /-- For each name that the kernel refused, the first refusal beneath it. -/
  refusals : Std.HashMap Name String := {}

def describe (declaration : Declaration) (error : Kernel.Exception) : IO String := do
  let name := shown (declaration.getNames.headD .anonymous)
  if let .unknownConstant _ unknown := error then
    return s!"{name} uses {shown unknown}, which is unsafe, partial or not properly declared"
  return s!"the kernel refuses {name}: {← (error.toMessageData {}).toString}"

/-- The sandbox holds the limits. -/
def unlimited : Options :=
  maxRecDepth.set (maxHeartbeats.set {} 0) 0

def replay (env : Kernel.Environment) (theory : Theory) : IO Replayed := do
  let mut state : Replayed := { env }
  for declaration in theory.declarations do
    match state.env.addDecl unlimited declaration with
    | .ok env => state := { state with env }
    | .error error =>
      let inherited := (constantsIn (termsOf declaration)).findSome? (state.refusals[·]?)
      let reason ← inherited.getDM (describe declaration error)
      let refusals := declaration.getNames.foldl (·.insert · reason) state.refusals
      state := { state with refusals }
  return state

/-- The axioms of `native_decide` beneath a theorem, which remain to be evaluated. -/
def requireAllowedAxioms (env : Kernel.Environment) (request : Request) (name : Name)
    (assumed : Array Name := #[]) : Except String (Array Name) :=
  (axiomsBeneath env #[name] assumed).filterMapM fun (used, user) => do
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

def judgeTarget (theory : Theory) (state : Replayed) (sides : Comparison) (request : Request)
    (target : Target) : Json :=
  let env := Environment.ofKernelEnv state.env
  let requireStated (name : Name) : Except String Unit := do
    if let some refusal := state.refusals[name]? then throw refusal
    if (state.env.find? name).isNone then throw "there is no such theorem"
    sides.requireSameStatement env name request.interface
  let stated := requireStated target.name
  let complete := do
    stated
    let claims ← requireAllowedAxioms state.env request target.name
    return (← claims.mapM (placeOf theory), ← request.interface.back?.mapM (fractionOf env))
  match complete with
  | .ok (claims, value) =>
    Json.mkObj [("proved", true), ("native", toJson claims), ("value", toJson value)]
  | .error reason =>
    let assumed := target.assumes.filter (requireStated · |>.isOk)
    let follows := stated.isOk && !assumed.isEmpty &&
      (requireAllowedAxioms state.env { request with native := false } target.name assumed).isOk
    Json.mkObj [("reason", reason), ("follows", follows)]

def readSubmission (env : Environment) (reference : Theory) (path : System.FilePath) :
    IO Theory := do
  let theory ← Theory.read path
  if theory.imports != reference.imports then
    let names (it : Theory) := it.imports.toList.eraseDups
    throw <| .userError s!"the file imports {names theory}, and the reference {names reference}"
  IO.ofExcept (requireFreshNames env theory)
  return theory

/-- One outcome for each target, in order. -/
public def judge (referencePath : System.FilePath) (awaitRequest : IO Request)
    (submissionPath : System.FilePath) : IO Json := do
  let reference ← Theory.read referencePath
  let env ← importModules (importsOf reference) {}
  let request ← awaitRequest
  -- Freeing the imports would take as long as the replay.
  Runtime.forget env
  match ← (readSubmission env reference submissionPath).toBaseIO with
  | .error error =>
    return .arr (request.targets.map fun _ => Json.mkObj [("reason", toString error)])
  | .ok submission =>
    let state ← replay env.toKernelEnv submission
    let sides := { reference := .of reference.declarations
                   submission := .of submission.declarations
                   slots := request.targets.map (·.name) }
    return .arr (request.targets.map (judgeTarget submission state sides request))

end TcsExam
