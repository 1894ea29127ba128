/-
Evaluates the claims of `native_decide` and `bv_decide` again. Each is an axiom `claim = true`.

This runs the submission's definitions, so it has a sandbox of its own. They are pure and well
typed, given the axioms beneath them, so a claim is run only after those have been confirmed. Every
constant of the submission is renamed first: the compiler and the interpreter give meaning to some
names, such as `f._unsafe_rec` and those of functions in Lean's own binary.
-/
module

public import Judge
import Code
import Lean.Compiler.CSimpAttr
import Lean.Compiler.InitAttr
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

/-- The modules of Lean itself whose compiled code gives plain functions of the arguments. -/
def pureModules : List Name :=
  [`Init.Data, `Init.Core, `Init.While, `Init.WFExtrinsicFix, `Std.Data, `Std.Tactic.BVDecide,
    `Lean.Data.Name]

def pureConstants : List Name := [``System.Platform.getNumBits, ``mixHash, ``String.hash]

/-- Whether the constant comes with Lean, and is not known to be such a function. -/
def isUnvetted (env : Environment) (name : Name) : Bool := Option.isSome do
  let source := (← env.header.modules[(← env.getModuleIdxFor? name).toNat]?).module
  guard ([`Init, `Std, `Lean, `Lake].contains source.getRoot)
  guard (!pureModules.any (·.isPrefixOf source) && !pureConstants.contains name)
  let isPlain := source.getRoot == `Init && !(`Init.System).isPrefixOf source
  guard (!isPlain || env.find? name matches some (.opaqueInfo _))

/--
With mutable state or addresses, one expression could come out both true and false. Only code that
Lean did not compile from a safe definition can have those.
-/
def mayBeImpure (env : Environment) (name : Name) : Bool :=
  isUnvetted env name && (isExtern env name || hasInitAttr env name ||
    (Compiler.getImplementedBy? env name).isSome || (env.find? name).any (·.isUnsafe))

/-- All that running the constant may involve: its definitions and their steps, but no proof. -/
def involvedIn (env : Environment) (name : Name) : Array Name :=
  let next name := match env.find? name with
    | some (.thmInfo it) => if name == stepName name.getPrefix then constantsIn #[it.type] else #[]
    | some info =>
      -- The library keeps the body of a `partial def` under a name of the compiler's.
      let isPartial := info matches .opaqueInfo _ && isUnvetted env name
      let body := if isPartial then Compiler.mkUnsafeRecName name else stepName name
      usedBy info ++ #[body].filter env.contains
    | none => #[]
  (reachable #[name] next).map (·.1)

variable (known : Standard)

/-- Compiles the constant, unless it may be impure, or it or the `lemmas` lack a foundation. -/
def compileIfSound (name : Name) (confirmed : Array Name) (lemmas : Array Name := #[]) :
    MetaM Unit := do
  let env ← getEnv
  let involved := involvedIn env name
  if let some impure := involved.find? (mayBeImpure env) then
    throwError "it uses {shown impure}, whose result may depend on more than its arguments"
  let beneath := constantsBeneath env.toKernelEnv (involved ++ lemmas) (skipped := known.contains)
  unless (axiomsAmong env.toKernelEnv beneath).all (confirmed.contains ·.1) do
    throwError "its definitions rest on an axiom that is not confirmed"
  compileWithCallees name

def evaluate (claim : Name) (confirmed : Array Name) : MetaM Bool := do
  let info ← getConstInfo claim
  let some (.const ``Bool _, expression, .const ``Bool.true _) := info.type.eq?
    | throwError "it does not say that a Boolean is true"
  let name := claim.appendAfter "_claim"
  let definition :=
    mkDefinitionValEx name info.levelParams (mkConst ``Bool) expression .abbrev .safe []
  addForCompiler (.defnDecl definition) (isMatcher := false)
  compileIfSound known name confirmed
  unsafe evalConst Bool name

/--
Given a proof of `@f = @g`, the code that is compiled from now on calls `g` for `f`. The code of `g`
is made first, so that it may itself call `f`, as it may in Lean.
-/
def addReplacement (equation : Name) (confirmed : Array Name) : MetaM Unit := do
  let some (_, _, .const faster _) := (← getConstVal equation).type.eq? | return
  compileIfSound known faster confirmed #[equation]
  Compiler.CSimp.add equation .global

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

def isReplacement (name : Name) : Bool :=
  name.getPrefix == replacementPrefix

/-- The declarations beneath the roots, with their steps, in the theory's order. -/
def neededBy (theory : Theory) (roots : Array Name) : Array Declaration :=
  let index := Index.of theory.declarations
  let next name := (index.find? name).elim #[] fun declaration =>
    constantsIn (termsOf declaration) ++ declaration.getNames |>.push (stepName name)
  let needed : NameHashSet := (reachable roots next).foldl (·.insert ·.1) {}
  theory.declarations.filter (·.getNames.any needed.contains)

/-- For each place: nothing if the claim there is confirmed, and else why not. -/
def faultsOf (theory : Theory) (places : Array Nat) : MetaM (Array (Option String)) := do
  let claims ← places.mapM fun (place : Nat) => do
    let some (Declaration.axiomDecl claim) := theory.declarations[place]?
      | throwError "no claim at {place}"
    return claim.name
  let replacements := theory.declarations.flatMap (·.getNames.toArray) |>.filter isReplacement
  let needed := neededBy theory (claims ++ replacements)
  let rename := freshNames theory
  for declaration in needed do
    addForCompiler (mapTerms (renameTerm rename) rename declaration)
      (declaration.getNames.all isMatcherName)
  let mut confirmed := standardAxioms
  let mut faults : NameMap String := {}
  for declaration in needed do
    if let .axiomDecl { name, .. } := declaration then
      let fault? ← tryCatchRuntimeEx
        (return if ← evaluate known (rename name) confirmed then none else some "it is false")
        fun error => return some (← error.toMessageData.toString)
      match fault? with
      | some fault => faults := faults.insert name s!"{shown name} is not confirmed: {fault}"
      | none => confirmed := confirmed.push (rename name)
    else for name in declaration.getNames.filter isReplacement do
      -- Without a lemma that does not hold up, the code is slower but still right.
      tryCatchRuntimeEx (addReplacement known (rename name) confirmed) fun _ => pure ()
  return claims.map faults.find?

/-- The judge has accepted this theory, with the reference's imports. -/
public def evaluateClaims (env : Environment) (places : Array Nat) (theory : Theory) : IO Json :=
  return toJson (← runMeta (dropUnsoundPass env) (faultsOf known theory places))

end TcsExam
