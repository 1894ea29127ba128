/-
What every stage knows about declarations: the names that they give and use.
-/
module

public import Lean.Meta.Basic

public section

open Lean

namespace TcsExam

/-- The part of a file that matters to a verdict. Each declaration follows those that it uses. -/
structure Theory where
  imports : Array Name
  declarations : Array Declaration

/--
The companion that says how a recursive constant is run. For a definition `f` it is a theorem
`∀ x, f x = body`, and for a `partial def` it is a definition whose value is the body.
-/
def stepName (name : Name) : Name :=
  .str name "_tcsexam_step"

/-- A `@[csimp]` lemma `@f = @g` is exported as a theorem whose name is this and a number. -/
def replacementPrefix : Name := `_tcsexam_replacement

def nameAt? : Expr → Option Name
  | .const name _ | .proj name _ _ => some name
  | _ => none

/-- Every constant in the terms, also a structure that only a projection names. -/
def constantsIn (terms : Array Expr) : Array Name := Id.run do
  let mut pending := terms
  let mut visited : Std.HashSet USize := {}
  let mut found : NameHashSet := {}
  let mut names := #[]
  while let some term := pending.back? do
    pending := pending.pop
    -- Every term that is met existed before the walk began, so no two share an address.
    let (wasVisited, nowVisited) := visited.containsThenInsert (unsafe ptrAddrUnsafe term)
    visited := nowVisited
    if wasVisited then continue
    match term with
    | .app left right | .lam _ left right _ | .forallE _ left right _ =>
      pending := (pending.push right).push left
    | .letE _ type value body _ => pending := ((pending.push body).push value).push type
    | .mdata _ inner | .proj _ _ inner => pending := pending.push inner
    | _ => pure ()
    if let some name := nameAt? term then
      unless found.contains name do
        found := found.insert name
        names := names.push name
  return names

def termsOf (declaration : Declaration) : Array Expr :=
  Id.run <| declaration.foldExprM (fun terms term => pure (terms.push term)) #[]

def mapTerms (change : Expr → Expr) (rename : Name → Name) : Declaration → Declaration
  | .axiomDecl it => .axiomDecl { it with name := rename it.name, type := change it.type }
  | .defnDecl it => .defnDecl { it with
      name := rename it.name, type := change it.type, value := change it.value, all := [] }
  | .thmDecl it => .thmDecl { it with
      name := rename it.name, type := change it.type, value := change it.value, all := [] }
  | .opaqueDecl it => .opaqueDecl { it with
      name := rename it.name, type := change it.type, value := change it.value, all := [] }
  | .inductDecl levels numParams types isUnsafe =>
    let mapConstructor (it : Constructor) := ⟨rename it.name, change it.type⟩
    let mapType (it : InductiveType) :=
      ⟨rename it.name, change it.type, it.ctors.map mapConstructor⟩
    .inductDecl levels numParams (types.map mapType) isUnsafe
  | other => other

/-- The type whose recursor this would be. The kernel numbers those of nested types. -/
def recursedType? : Name → Option Name
  | .str type last =>
    let numbered := (last.dropPrefix? "rec_").any (·.all Char.isDigit)
    if last == "rec" || numbered then some type else none
  | _ => none

/-- A theory's declarations, under each name that they give. -/
structure Index where
  byName : Std.HashMap Name Declaration

def Index.of (declarations : Array Declaration) : Index :=
  ⟨declarations.foldl (init := {}) fun map declaration =>
    declaration.getNames.foldl (·.insert · declaration) map⟩

/-- The inductive declaration to which the kernel would add a recursor of this name. -/
def Index.recursed? (index : Index) (name : Name) : Option Declaration := do
  let type ← recursedType? name
  let declaration@(.inductDecl _ _ types _) ← index.byName[type]? | none
  guard (types.any (·.name == type))
  return declaration

def Index.find? (index : Index) (name : Name) : Option Declaration :=
  index.byName[name]? <|> index.recursed? name

/--
Writes out the helpers that Lean invents for a `match` or a proof inside a statement. Lean reuses an
earlier one where it can, so their names depend on what else the file holds.
-/
partial def withoutHelpers (find? : Name → Option Declaration) (term : Expr) : Expr :=
  term.replace fun
    | .mdata _ inner => withoutHelpers find? inner
    | .const name levels => do
      guard (privateToUserName name).isInternalDetail
      let (parameters, value) ← match ← find? name with
        | .defnDecl it => some (it.levelParams, it.value)
        | .thmDecl it => some (it.levelParams, it.value)
        | _ => none
      withoutHelpers find? (value.instantiateLevelParams parameters levels)
    | _ => none

/-- The constants that a checked constant cannot exist without. -/
def usedBy (info : ConstantInfo) : Array Name :=
  let direct := constantsIn (#[info.type] ++ (info.value? (allowOpaque := true)).toArray)
  match info with
  | .inductInfo it => direct ++ it.ctors.toArray ++ it.all.toArray
  | .ctorInfo it => direct.push it.induct
  | .recInfo it => direct ++ it.all.toArray
  | _ => direct

/-- All that can be reached from the roots, each with the name that led to it, nearest first. -/
def reachable (roots : Array Name) (next : Name → Array Name) : Array (Name × Name) := Id.run do
  let mut seen : NameHashSet := roots.foldl (·.insert ·) {}
  let mut found := roots.map fun root => (root, root)
  let mut position := 0
  while let some (name, _) := found[position]? do
    position := position + 1
    for other in next name do
      unless seen.contains other do
        seen := seen.insert other
        found := found.push (other, name)
  return found

/-- Whether a tactic that runs compiled code would name its axiom so. The name proves nothing. -/
def isNativeName : Name → Bool
  | .str (.str (.str _ "_native") _) last => last.startsWith "ax_"
  | _ => false

/-- Runs the action with no limits of Lean's own, since the sandbox holds them. -/
def runMeta (env : Environment) (action : MetaM α) : IO α := do
  let options := maxRecDepth.set (Elab.async.set {} false) 100000
  let context := { fileName := "Basic.lean", fileMap := default, maxHeartbeats := 0, options }
  return (← action.run'.toIO context { env }).1

/-- A name as its author wrote it. -/
def shown (name : Name) : String :=
  s!"`{privateToUserName name}`"

end TcsExam
