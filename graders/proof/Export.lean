/-
Compiles a file, and writes out the declarations that the named theorems need.

The submission's own code can run in this process, so nothing that it writes is believed. Its
report can only make a verdict worse, and its theory is checked from the start by another process.
-/
module

public import Lean.Data.Json
import Format
import Lean.Elab.Frontend
import Lean.Meta.Eqns

open Lean

namespace TcsExam

/-- The same for the reference and the submission, because private names contain it. -/
def moduleName : Name := `Task.Basic

def mostErrors : Nat := 200

def errorsIn (snapshots : Language.SnapshotTree) : IO (Array Json) := do
  let messages := snapshots.getAll.flatMap (·.diagnostics.msgLog.toArray)
  (messages.filter (·.severity == .error)).take mostErrors |>.mapM fun message =>
    return Json.mkObj [("line", message.pos.line), ("text", ← message.data.toString)]

/-- Elaborates as `lean` does, but keeps the environment of a file with errors. -/
def elaborate (path : System.FilePath) : IO (Option Environment × Array Json) := do
  let input := Parser.mkInputContext (← IO.FS.readFile path) "Basic.lean"
  let opts := Elab.async.set (internal.cmdlineSnapshots.set {} true) true
  let setup (header : Elab.HeaderSyntax) : Language.Lean.SetupImportsResult :=
    { imports := header.imports, isModule := header.isModule, mainModuleName := moduleName, opts }
  let snapshot ← Language.Lean.process (pure <| .ok <| setup ·) none { input with }
  let errors ← errorsIn (Language.toSnapshotTree snapshot)
  return ((Language.Lean.waitForFinalCmdState? snapshot).map (·.env), errors)

def own? (env : Environment) (name : Name) : Option ConstantInfo :=
  env.constants.map₂.find? name

/-- The body of a `partial def`, which Lean keeps only for its compiler. -/
def partialStep? (env : Environment) (name : Name) : Option Declaration := do
  let .opaqueInfo _ ← own? env name | none
  let .defnInfo code ← own? env (Compiler.mkUnsafeRecName name) | none
  let value := code.value.replace fun
    | .const called levels => (Compiler.isUnsafeRecName? called).map (.const · levels)
    | _ => none
  return .defnDecl { code with name := stepName name, value, safety := .safe }

/-- Proves the unfolding equation of each recursive definition that native evaluation may run. -/
partial def addEquations (name : Name) : StateRefT NameHashSet MetaM Unit := do
  if ← modifyGet fun seen => (seen.contains name, seen.insert name) then return
  let some info := own? (← getEnv) name | return
  let mut code := (info.value? (allowOpaque := true)).toArray
  match info with
  | .axiomInfo _ => code := #[info.type]
  | .opaqueInfo _ => code := (partialStep? (← getEnv) name).elim code termsOf
  | .defnInfo _ =>
    if let some equation ← try Meta.getUnfoldEqnFor? name catch _ => pure none then
      let { levelParams, type, .. } ← getConstVal equation
      let value := .const equation (levelParams.map .param)
      addDecl (.thmDecl { name := stepName name, levelParams, type, value })
      code := #[type]
  | _ => return
  (constantsIn code).forM addEquations

def withEquations (env : Environment) : IO Environment := do
  let claims := env.constants.map₂.toList.map (·.1) |>.filter isNativeName
  if claims.isEmpty then return env
  let context := { fileName := "Basic.lean", fileMap := default, maxHeartbeats := 0
                   options := maxRecDepth.set {} 100000 }
  return (← (claims.forM addEquations).run' {} |>.run'.toIO context { env }).2.env

def inductiveDeclaration? (env : Environment) (type : Name) : Option Declaration := do
  let .inductInfo first ← own? env type | none
  let types ← first.all.mapM fun name => do
    let .inductInfo it ← own? env name | none
    let constructors ← it.ctors.mapM fun name => (own? env name).map (Constructor.mk name ·.type)
    return InductiveType.mk name it.type constructors
  return .inductDecl first.levelParams first.numParams types false

/-- Constructors and recursors stand for their type, from which the kernel makes them again. -/
def declaration? (env : Environment) (name : Name) : Option Declaration := do
  let info ← own? env name
  guard (!info.isUnsafe && !info.isPartial)
  match info with
  | .axiomInfo it => some (.axiomDecl it)
  | .defnInfo it => some (.defnDecl it)
  | .thmInfo it => some (.thmDecl it)
  | .opaqueInfo it => some (.opaqueDecl it)
  | .inductInfo _ => inductiveDeclaration? env name
  | .ctorInfo it => inductiveDeclaration? env it.induct
  | .recInfo _ => inductiveDeclaration? env name.getPrefix
  | .quotInfo _ => none

structure Collected where
  seen : NameHashSet := {}
  declarations : Array Declaration := #[]
  /-- A step may use what uses its constant, so it waits until that is complete. -/
  steps : Array Declaration := #[]

partial def collect (env : Environment) (declaration : Declaration) : StateM Collected Unit := do
  if declaration.getNames.any (← get).seen.contains then return
  modify fun state => { state with seen := declaration.getNames.foldl (·.insert ·) state.seen }
  for name in constantsIn (termsOf declaration) do
    unless (← get).seen.contains name do (declaration? env name).forM (collect env)
  let steps := declaration.getTopLevelNames.filterMap fun name =>
    partialStep? env name <|> declaration? env (stepName name)
  modify fun state => { state with
    declarations := state.declarations.push declaration, steps := state.steps ++ steps }

def theoryOf (env : Environment) (roots : List Name) : Theory :=
  let collectAll : StateM Collected Unit := do
    (roots.filterMap (declaration? env)).forM (collect env)
    while let some step := (← get).steps.back? do
      modify fun state => { state with steps := state.steps.pop }
      collect env step
  ⟨env.imports.map (·.module), (collectAll.run {}).2.declarations⟩

/-- Writes the theory unless the imports fail, and returns the errors and the missing theorems. -/
public def exportFile (source theory : System.FilePath) (roots : List Name) : IO Json := do
  unsafe enableInitializersExecution
  let (env?, errors) ← elaborate source
  let some env := env? | return Json.mkObj [("errors", .arr errors), ("imported", false)]
  let env ← withEquations (env.setExporting false)
  (theoryOf env roots).write theory
  let missing := roots.filter fun root => !(own? env root matches some (.thmInfo _))
  return Json.mkObj
    [("errors", .arr errors), ("imported", true), ("missing", toJson (missing.map toString))]

end TcsExam
