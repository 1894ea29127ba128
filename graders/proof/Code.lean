/-
Turns checked definitions into code, with no word from the submission on how to compile them.

Lean cannot compile recursion from the kernel's form of it. A recursive definition therefore runs as
the right side of an equation `∀ x, f x = body` that the kernel has accepted: whenever that run
ends, it ends with the value of `f`. A `partial def` is opaque to the logic, so every well-typed
body is a possible meaning of it, as long as it is always the same one.
-/
module

public import Declarations
import Lean.Compiler.InlineAttrs
import Lean.Meta.Constructions.CasesOn
import Lean.Meta.Transform
import Lean.Util.SCC

open Lean Meta

namespace TcsExam

def own? (env : Environment) (name : Name) : Option ConstantInfo :=
  if env.isImportedConst name then none else env.find? name

/-- The right side of `∀ x y, f x y = body`, as a function of `x` and `y`. -/
def bodyOfEquation (function : ConstantInfo) (equation : Expr) : MetaM (Option Expr) :=
  forallTelescope equation fun arguments claim => do
    let some (_, left, right) := claim.eq? | return none
    let call := mkAppN (.const function.name (function.levelParams.map .param)) arguments
    if left == call then mkLambdaFVars arguments right else return none

def stepBody (info : ConstantInfo) : MetaM (Option Expr) := do
  let some step := own? (← getEnv) (stepName info.name) | return none
  let body ← match info, step with
    | .defnInfo _, .thmInfo _ => bodyOfEquation info step.type
    | .opaqueInfo _, .defnInfo it => pure (some it.value)
    | _, _ => pure none
  if body.isNone || step.levelParams != info.levelParams then
    throwError "a recursive definition has no valid unfolding equation"
  return body

/-- `T.rec` as `T.casesOn`, which can be compiled, if it uses no induction hypothesis. -/
def asCases (recursor : RecursorVal) (levels : List Level) (arguments : Array Expr) :
    MetaM (Option Expr) := do
  let type := recursor.getMajorInduct
  let some position := recursor.all.idxOf? type | return none
  let earlier ← (recursor.all.take position).mapM fun it =>
    return (← getConstInfoInduct it).numCtors
  let firstMinor := recursor.getFirstMinorIdx + earlier.sum
  let minorTypes ← forallTelescope recursor.type fun parameters _ =>
    parameters.mapM fun it => return (← inferType it).getNumHeadForalls
  let mut branches := #[]
  for rule in recursor.rules, index in [firstMinor:recursor.getFirstIndexIdx] do
    let minor := arguments[index]!
    let branch? ← forallBoundedTelescope (← inferType minor) minorTypes[index]! fun bound _ => do
      let body := (minor.beta bound).headBeta
      let hypotheses := bound.extract rule.nfields
      if body.hasAnyFVar (hypotheses.contains <| .fvar ·) then return none
      some <$> mkLambdaFVars (bound.take rule.nfields) body
    let some branch := branch? | return none
    branches := branches.push branch
  let afterMajor := recursor.getMajorIdx + 1
  return mkAppN (.const (mkCasesOnName type) levels) <|
    arguments.take recursor.numParams ++ #[arguments[recursor.numParams + position]!] ++
      arguments.extract recursor.getFirstIndexIdx afterMajor ++
      branches ++ arguments.extract afterMajor

/-- Such a definition must be written out where it is used, or all its branches would be run. -/
def isEliminator (env : Environment) (definition : DefinitionVal) : Bool :=
  let head := definition.value.getLambdaBody.getAppFn.constName?
  head.bind env.find? matches some (.recInfo _) &&
    !env.contains (stepName definition.name) && !isCasesOnRecursor env definition.name

def withoutRecursors (code : Expr) : MetaM Expr :=
  transform code (skipConstInApp := true) (pre := fun term => do
    let .const name levels := term.getAppFn | return .continue
    let env ← getEnv
    if let some (.defnInfo it) := own? env name then
      unless isEliminator env it do return .continue
      return .visit ((it.value.instantiateLevelParams it.levelParams levels).beta term.getAppArgs)
    let some (.recInfo recursor) := env.find? name | return .continue
    if term.getAppNumArgs ≤ recursor.getMajorIdx || (← isProof term) then return .continue
    return (← asCases recursor levels term.getAppArgs).elim .continue .visit)

/-- Adds a checked declaration with what the compiler needs to know of it. -/
public def addForCompiler (declaration : Declaration) (isMatcher : Bool) : MetaM Unit := do
  addDecl declaration
  if let .inductDecl _ _ types _ := declaration then
    types.forM (mkCasesOn ·.name)
    compileDecls (types.map (·.name)).toArray
  else if isMatcher then
    for name in declaration.getTopLevelNames do
      setEnv (← ofExcept (Compiler.setInlineAttribute (← getEnv) name .inline))

/-- Gives the constant and those that it calls their code, where the compiler looks for it first. -/
partial def addCode (name : Name) : StateRefT (NameMap (List Name)) MetaM Unit := do
  let some info := own? (← getEnv) name | return
  let codeName := Compiler.mkUnsafeRecName name
  unless info matches .defnInfo _ | .opaqueInfo _ do return
  if isCasesOnRecursor (← getEnv) name || (← getEnv).contains codeName then return
  let value ← withoutRecursors ((← stepBody info).getD (info.value! (allowOpaque := true)))
  let code := mkDefinitionValEx codeName info.levelParams info.type value .opaque .safe [codeName]
  addDecl (.defnDecl code)
  let called := constantsIn #[value]
  modify (·.insert name called.toList)
  called.forM addCode

/-- A definition that has no code is passed over: it may be used only in a type or a proof. -/
public def compileWithCallees (name : Name) : MetaM Unit := do
  let (_, calls) ← (addCode name).run {}
  for group in SCC.scc [name] fun caller => (calls.getD caller []).filter calls.contains do
    compileDecls group.toArray (logErrors := group == [name])

end TcsExam
