/-
Evaluates the claims of `native_decide` again. Each is an axiom `claim = true`.

This runs the submission's definitions, so it has a sandbox of its own. They are pure and well
typed, given the axioms beneath them, so a claim is run only after those have been confirmed. Every
constant of the submission is renamed first: the compiler and the interpreter give meaning to some
names, such as `f._unsafe_rec` and those of functions in Lean's own binary.
-/
module

public import Judge
import Code
import Format
import Lean.Compiler.LCNF.Passes

open Lean Meta

namespace TcsExam

/-- A new name for each of the theory's constants. Recursors and steps keep their last part. -/
partial def freshNames (theory : Theory) : Name → Name :=
  let index := Index.of theory.declarations
  let numbers : Std.HashMap Name Nat :=
    index.byName.fold (fun numbers name _ => numbers.insert name numbers.size) {}
  let fresh name := (numbers[name]?.map fun number => .str `_submitted s!"c{number}").getD name
  fun name =>
    let owner := name.getPrefix
    let isStep := name == stepName owner && numbers.contains owner && numbers.contains name
    if isStep || (index.recursed? name).isSome then name.updatePrefix (fresh owner) else fresh name

partial def renameTerm (rename : Name → Name) (term : Expr) : Expr :=
  term.replace fun
    | .const name levels => some (.const (rename name) levels)
    | .proj type field inner => some (.proj (rename type) field (renameTerm rename inner))
    | _ => none

/-- The modules of Lean itself whose opaque constants are plain functions of their arguments. -/
def pureModules : List Name :=
  [`Init.Data, `Init.Core, `Init.While, `Init.WFExtrinsicFix, `Std.Data]

def pureConstants : List Name := [``System.Platform.getNumBits, ``mixHash, ``String.hash]

/-- With mutable state or addresses, one expression could come out both true and false. -/
def mayBeImpure (env : Environment) (name : Name) : Bool := Option.isSome do
  let source ←
    (env.header.modules[(← env.getModuleIdxFor? name).toNat]?).map (·.module)
  guard ([`Init, `Std, `Lean, `Lake].contains source.getRoot)
  guard (!pureModules.any (·.isPrefixOf source) && !pureConstants.contains name)
  let isReplaced := isExtern env name || (Compiler.getImplementedBy? env name).isSome
  guard (env.find? name matches some (.opaqueInfo _) || (isReplaced && source.getRoot != `Init))

/-- All that running the constant may involve: its definitions and their steps, but no proof. -/
def involvedIn (env : Environment) (name : Name) : Array Name :=
  let next name := match env.find? name with
    | some (.thmInfo it) => if name == stepName name.getPrefix then constantsIn #[it.type] else #[]
    | some info => usedBy info ++ #[stepName name].filter env.contains
    | none => #[]
  (reachable #[name] next).map (·.1)

def evaluate (claim : Name) (confirmed : Array Name) : MetaM Bool := do
  let info ← getConstInfo claim
  let some (.const ``Bool _, expression, .const ``Bool.true _) := info.type.eq?
    | throwError "it does not say that a Boolean is true"
  let name := claim.appendAfter "_claim"
  let definition :=
    mkDefinitionValEx name info.levelParams (mkConst ``Bool) expression .abbrev .safe []
  addForCompiler (.defnDecl definition) (isMatcher := false)
  let env ← getEnv
  let involved := involvedIn env name
  if let some impure := involved.find? (mayBeImpure env) then
    throwError "it uses {shown impure}, whose result may depend on more than its arguments"
  unless (axiomsBeneath env.toKernelEnv involved).all (confirmed.contains ·.1) do
    throwError "its definitions rest on an axiom that is not confirmed"
  compileWithCallees name
  unsafe evalConst Bool name

/--
This pass drops the branches that follow a call which never returns. The call itself may then go
too, and a run that should never end would give an answer.
-/
def dropUnsoundPass (env : Environment) : Environment :=
  let keep (passes : Array Compiler.LCNF.Pass) := passes.filter (·.name != `elimDeadBranches)
  Compiler.LCNF.passManagerExt.modifyState env fun (names, manager) =>
    (names, { manager with
      monoPasses := keep manager.monoPasses
      monoPassesNoLambda := keep manager.monoPassesNoLambda })

def isMatcherName : Name → Bool
  | .str _ last => last.startsWith "match_"
  | _ => false

/-- Adds the declarations that the claims need, under their new names. -/
def addNeeded (theory : Theory) (rename : Name → Name) (claims : Array Name) : MetaM Unit := do
  let index := Index.of theory.declarations
  let next name := (index.find? name).elim #[] fun declaration =>
    constantsIn (termsOf declaration) ++ declaration.getNames |>.push (stepName name)
  let needed : NameHashSet := (reachable claims next).foldl (·.insert ·.1) {}
  for declaration in theory.declarations do
    let names := declaration.getNames
    if names.any needed.contains then
      addForCompiler (mapTerms (renameTerm rename) rename declaration) (names.all isMatcherName)

/-- For each place, in rising order: nothing if the claim there is confirmed, and else why not. -/
def faultsOf (theory : Theory) (places : Array Nat) : MetaM (Array (Option String)) := do
  let claims ← places.mapM fun (place : Nat) => do
    let some (Declaration.axiomDecl claim) := theory.declarations[place]?
      | throwError "no claim at {place}"
    return claim.name
  let rename := freshNames theory
  addNeeded theory rename claims
  let mut confirmed := standardAxioms
  let mut faults := #[]
  for claim in claims do
    let fault? ← tryCatchRuntimeEx
      (return if ← evaluate (rename claim) confirmed then none else some "it is false")
      fun error => return some (← error.toMessageData.toString)
    if fault?.isNone then confirmed := confirmed.push (rename claim)
    faults := faults.push (fault?.map (s!"{shown claim} is not confirmed: {·}"))
  return faults

/-- The judge has accepted this theory, with the reference's imports. -/
public def evaluateClaims (referencePath : System.FilePath) (awaitPlaces : IO (Array Nat))
    (path : System.FilePath) : IO Json := do
  let reference ← Theory.read referencePath
  unsafe enableInitializersExecution
  let env ← importModules (importsOf reference) {} (leakEnv := true) (loadExts := true)
  let places ← awaitPlaces
  let theory ← Theory.read path
  let options := maxRecDepth.set (Elab.async.set {} false) 100000
  let context := { fileName := "Basic.lean", fileMap := default, maxHeartbeats := 0, options }
  let (faults, _) ← (faultsOf theory places).run'.toIO context { env := dropUnsoundPass env }
  return toJson faults

end TcsExam
