/-
Compiles a file, and writes out the declarations that the named theorems need.

The submission's own code can run in this process, so nothing that it writes is believed. Its
report can only make a verdict worse, and its theory is checked from the start by another process.
-/
module

public import Lean.Data.Json
public import Declarations
import Describe
import Diagnostics
import Format
import Restate
import Lean.Compiler.CSimpAttr
import Lean.Elab.Frontend
import Lean.Meta.Eqns

open Lean

namespace TcsExam

/-- The same for the reference and the submission, because private names contain it. -/
public def moduleName : Name := `Task.Basic

/-- As `lean` has them. -/
public def options : Options :=
  Elab.async.set (internal.cmdlineSnapshots.set {} true) true

public structure ExportRequest where
  slots : Array Name
  isReference : Bool
  /-- Whether the text may hold a `sorry`, whose goals are wanted. -/
  hasGaps : Bool
  describes : Bool
  deriving FromJson

open Language.Lean in
partial def environmentsFrom (command : CommandParsedSnapshot) (earlier : Array Environment := #[]) :
    Array Environment :=
  let found := earlier.push command.elabSnap.resultSnap.get.cmdState.env
  match command.nextCmdSnap? with
  | some next => environmentsFrom next.get found
  | none => found

def otherImports? (env : Environment) (header : Elab.HeaderSyntax) : Option String := do
  guard (header.imports != env.imports || header.isModule != env.header.isModule)
  let names (imports : Array Import) := (imports.toList.map (·.module)).eraseDups
  if names header.imports == names env.imports then "the header differs from the reference's"
  else s!"the file imports {names header.imports}, and the reference {names env.imports}"

/-- Elaborates as `lean` does. Returns the environment after each command, even one with errors. -/
def elaborate (env : Environment) (path : System.FilePath) (hasGaps : Bool) :
    IO (Array Environment × Array Diagnostic) := do
  let input := Parser.mkInputContext (← IO.FS.readFile path) "Basic.lean"
  let (header, parser, messages) ← Parser.parseHeader input
  if messages.hasErrors then return (#[], ← errorsIn messages.toArray)
  if let some text := otherImports? env header then return (#[], #[{ text }])
  let first := (← Language.Lean.processCommands input parser (Elab.Command.mkState env {} options)).get
  let snapshots := (Language.toSnapshotTree first).getAll
  let errors ← errorsIn (snapshots.flatMap (·.diagnostics.msgLog.toArray))
  let gaps ← if hasGaps then gapsIn input.fileMap snapshots else pure #[]
  return (environmentsFrom first, errors ++ gaps)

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

def addCopy (proved name : Name) : MetaM Unit := do
  let { levelParams, type, .. } ← getConstVal proved
  addDecl (.thmDecl { name, levelParams, type, value := .const proved (levelParams.map .param) })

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
      addCopy equation (stepName name)
      code := #[(← getConstVal equation).type]
  | _ => return
  (constantsIn code).forM addEquations

/-- The file's `@[csimp]` lemmas in the order of their coming, also those of a closed section. -/
def replacementsIn (environments : Array Environment) : Array Compiler.CSimp.Entry :=
  environments.foldl (init := #[]) fun known env =>
    (Compiler.CSimp.ext.getState env).map.map₂.foldl (init := known) fun known _ entry =>
      if known.any (·.thmName == entry.thmName) then known else known.push entry

/-- Adds the theorems that say how to run the file's claims. Returns those for the lemmas. -/
def addCodeTheorems (replacements : Array Compiler.CSimp.Entry) : MetaM (Array Name) := do
  let claims := (← getEnv).constants.map₂.toList.map (·.1) |>.filter isNativeName
  if claims.isEmpty then return #[]
  (claims ++ replacements.toList.map (·.toDeclName)).forM addEquations |>.run' {}
  replacements.mapIdxM fun number entry => do
    addCopy entry.thmName (.num replacementPrefix number)
    return .num replacementPrefix number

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

/-- Finds what is to be exported under a name. -/
abbrev Source := Name → Option Declaration

def Source.of (env : Environment) : Source := fun name =>
  (guard (name == stepName name.getPrefix) *> partialStep? env name.getPrefix) <|>
    declaration? env name

/-- Only the statement of a slot counts, and a proof in a reference may be a secret. -/
def Source.withoutProofs (source : Source) (slots : Array Name) : Source := fun name =>
  (source name).map fun
    | .thmDecl it => .thmDecl (if slots.contains name then { it with value := it.type } else it)
    | other => other

/-- The slot with the reference's statement, if it has another one that says the same. -/
def restated? (reference : Index) (slot : Name) : MetaM (Option Restated) := do
  let source := Source.of (← getEnv)
  let (some (.thmDecl given), some (.thmDecl wanted)) := (source slot, reference.find? slot)
    | return none
  let found := withoutHelpers source given.type
  let wanted := { wanted.toConstantVal with type := withoutHelpers reference.find? wanted.type }
  if found == wanted.type && given.levelParams == wanted.levelParams then return none
  tryCatchRuntimeEx (withCurrHeartbeats (restate given found wanted)) fun _ => pure none

/-- The submission's own declarations go on using each slot with the statement that they know. -/
def Source.with (source : Source) (reference : Index) (slots : Array Name)
    (restated : Array Restated) : Source := fun name =>
  let redirect (term : Expr) := term.replace fun
    | .const used levels =>
      guard (restated.any (·.wanted.name == used)) *> some (.const (asReadName used) levels)
    | _ => none
  let steps := restated.flatMap fun { given, wanted, asRead } => #[
    { given with type := redirect given.type, value := redirect given.value },
    wanted, { asRead with type := redirect asRead.type }]
  (steps.find? (·.name == name)).map .thmDecl <|> (source name).map fun declaration =>
    match declaration, slots.contains name, reference.find? name with
    | .thmDecl it, true, _ => .thmDecl { it with value := redirect it.value }
    | _, _, some _ => declaration
    | _, _, none => mapTerms redirect id declaration

structure Collected where
  seen : NameHashSet := {}
  declarations : Array Declaration := #[]
  /-- A step may use what uses its constant, so it waits until that is complete. -/
  steps : Array Name := #[]

partial def collect (source : Source) (name : Name) : StateM Collected Unit := do
  if (← get).seen.contains name then return
  let some declaration := source name | return
  if declaration.getNames.any (← get).seen.contains then return
  modify fun state => { state with seen := declaration.getNames.foldl (·.insert ·) state.seen }
  (constantsIn (termsOf declaration)).forM (collect source)
  modify fun state => { state with
    declarations := state.declarations.push declaration
    steps := state.steps ++ declaration.getTopLevelNames.map stepName }

def declarationsBeneath (source : Source) (roots : Array Name) : Array Declaration :=
  let collectAll : StateM Collected Unit := do
    roots.forM (collect source)
    while let some step := (← get).steps.back? do
      modify fun state => { state with steps := state.steps.pop }
      collect source step
  (collectAll.run {}).2.declarations

/-- The constant of a term `Lean.ofReduceBool constant true proof`. -/
def reduced? (term : Expr) : Option Name := do
  guard (term.isAppOfArity `Lean.ofReduceBool 3 && (term.getArg! 1).isConstOf ``Bool.true)
  let .const name [] := term.getArg! 0 | none
  return name

def claimName (reduced : Name) : Name :=
  reduced ++ `_native.ofReduceBool.ax_1

/-- Turns evaluation within the kernel into claims like those of `native_decide`. -/
def addReducedClaims : MetaM Bool := do
  let mut found := false
  for (_, info) in (← getEnv).constants.map₂ do
    let some value := info.value? (allowOpaque := true) | continue
    let used := constantsIn #[value]
    unless used.contains `Lean.ofReduceBool do continue
    for constant in used do
      let name := claimName constant
      if (← getEnv).contains name || (value.find? (reduced? · == some constant)).isNone then continue
      let type ← Meta.mkEq (.const constant []) (.const ``Bool.true [])
      addDecl (.axiomDecl { name, levelParams := [], type, isUnsafe := false })
      found := true
  return found

def Source.withReducedClaims (source : Source) : Source := fun name =>
  (source name).map <| mapTerms (·.replace fun it => (reduced? it).map (mkConst <| claimName ·)) id

def submitted (reference : Theory) (slots : Array Name) (environments : Array Environment) :
    MetaM (Array Declaration) := do
  let reference := Index.of reference.declarations
  let restated ← withTheReader Core.Context ({ · with maxHeartbeats := Core.getMaxHeartbeats {} })
    (slots.filterMapM (restated? reference))
  let reduces ← addReducedClaims
  let replacements ← addCodeTheorems (replacementsIn environments)
  let source := Source.of (← getEnv)
  let source := if restated.isEmpty then source else source.with reference slots restated
  let source := if reduces then source.withReducedClaims else source
  return declarationsBeneath source (replacements ++ slots)

/-- Writes the theory unless the imports fail. Returns the diagnostics and the missing theorems. -/
public def exportFile (loaded : Except String Environment) (request : ExportRequest)
    (input output : System.FilePath) : IO Json := do
  let slots := request.slots
  let (environments, diagnostics) ← match loaded with
    | .ok env => elaborate env (input / "Basic.lean") request.hasGaps
    | .error text => pure (#[], #[{ text }])
  let report (more : List (String × Json)) := Json.mkObj (("diagnostics", toJson diagnostics) :: more)
  let some env := environments.back?.map (·.setExporting false) | return report [("imported", false)]
  let declarations ←
    if request.isReference then pure (declarationsBeneath ((Source.of env).withoutProofs slots) slots)
    else runMeta env (submitted (← Theory.read (input / "reference")) slots environments)
  Theory.write ⟨env.imports.map (·.module), declarations⟩ (output / "theory")
  let missing := slots.filter fun slot => !(own? env slot matches some (.thmInfo _))
  let described ← if request.describes then runMeta env (describe declarations) else pure #[]
  return report
    [("imported", true), ("missing", toJson (missing.map toString)), ("described", toJson described)]

end TcsExam
