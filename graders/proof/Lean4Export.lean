/-
Writes proved theorems and all that lies beneath them, the library included, for an outside kernel.

The format is that of lean4export, version 3.1.0: a line of JSON for each name, level, term and
declaration, each after those that it uses.
-/
module

public import Judge

open Lean

namespace TcsExam.Lean4Export

structure State where
  /-- The number of each line that has one. No line is written twice. -/
  numbers : Std.HashMap String Nat := {}
  counts : Std.HashMap String Nat := {("in", 1), ("il", 1), ("ie", 0)}
  names : Std.HashMap Name Nat := {(.anonymous, 0)}
  terms : Std.HashMap Expr Nat := {}
  declared : NameHashSet := {}

abbrev M := ReaderT (Kernel.Environment × IO.FS.Handle) (StateRefT State IO)
abbrev Fields := List (String × Json)

def line (fields : Fields) : M Unit := do
  (← read).2.putStrLn (Json.mkObj fields).compress

def numbered (table kind : String) (content : Json) : M Nat := do
  let key := kind ++ content.compress
  if let some number := (← get).numbers[key]? then return number
  let number := (← get).counts[table]!
  modify fun state => { state with
    numbers := state.numbers.insert key number, counts := state.counts.insert table (number + 1) }
  line [(kind, content), (table, number)]
  return number

def name (it : Name) : M Nat := do
  if let some number := (← get).names[it]? then return number
  let number ← match it with
    | .anonymous => pure 0
    | .str start last => do numbered "in" "str" (.mkObj [("pre", ← name start), ("str", last)])
    | .num start last => do numbered "in" "num" (.mkObj [("pre", ← name start), ("i", last)])
  modify fun state => { state with names := state.names.insert it number }
  return number

def names (all : List Name) : M Json :=
  toJson <$> all.mapM name

def level : Level → M Nat
  | .succ inner => do numbered "il" "succ" (← level inner)
  | .max left right => do numbered "il" "max" (toJson [← level left, ← level right])
  | .imax left right => do numbered "il" "imax" (toJson [← level left, ← level right])
  | .param parameter => do numbered "il" "param" (← name parameter)
  | _ => pure 0

def binderWord : BinderInfo → String
  | .default => "default"
  | .implicit => "implicit"
  | .strictImplicit => "strictImplicit"
  | .instImplicit => "instImplicit"

def term (it : Expr) : M Nat := do
  if let some number := (← get).terms[it]? then return number
  let add (kind : String) (fields : Fields) := numbered "ie" kind (.mkObj fields)
  let binder (kind : String) (bound : Name) (type body : Nat) (info : BinderInfo) : M Nat := do
    add kind [("name", ← name bound), ("type", type), ("body", body), ("binderInfo", binderWord info)]
  let number ← match it with
    | .mdata _ inner => term inner
    | .bvar index => numbered "ie" "bvar" index
    | .sort sort => do numbered "ie" "sort" (← level sort)
    | .const constant levels => do
      add "const" [("name", ← name constant), ("us", toJson (← levels.mapM level))]
    | .app function argument => do add "app" [("fn", ← term function), ("arg", ← term argument)]
    | .lam bound type body info => do binder "lam" bound (← term type) (← term body) info
    | .forallE bound type body info => do binder "forallE" bound (← term type) (← term body) info
    | .letE bound type value body _ => do
      add "letE" [("name", ← name bound), ("type", ← term type), ("value", ← term value),
        ("body", ← term body), ("nondep", false)]
    | .lit (.natVal number) => numbered "ie" "natVal" (toString number)
    | .lit (.strVal text) => numbered "ie" "strVal" text
    | .proj type field inner => do
      add "proj" [("typeName", ← name type), ("idx", field), ("struct", ← term inner)]
    | .fvar _ | .mvar _ => throw <| .userError "a declaration has a variable that nothing binds"
  modify fun state => { state with terms := state.terms.insert it number }
  return number

def hints : ReducibilityHints → Json
  | .opaque => "opaque"
  | .abbrev => "abbrev"
  | .regular height => .mkObj [("regular", height.toNat)]

def quotientWord : QuotKind → String
  | .type => "type"
  | .ctor => "ctor"
  | .lift => "lift"
  | .ind => "ind"

def ownFields (info : ConstantInfo) : M Fields := do
  let all ← names (if info.all.isEmpty then [info.name] else info.all)
  match info with
  | .axiomInfo it => return [("isUnsafe", it.isUnsafe)]
  | .defnInfo it =>
    return [("value", ← term it.value), ("hints", hints it.hints), ("safety", "safe"), ("all", all)]
  | .opaqueInfo it => return [("value", ← term it.value), ("isUnsafe", it.isUnsafe), ("all", all)]
  | .thmInfo it => return [("value", ← term it.value), ("all", all)]
  | .quotInfo it => return [("kind", quotientWord it.kind)]
  | .inductInfo it =>
    return [("numParams", it.numParams), ("numIndices", it.numIndices), ("all", all),
      ("ctors", ← names it.ctors), ("numNested", it.numNested), ("isRec", it.isRec),
      ("isUnsafe", it.isUnsafe), ("isReflexive", it.isReflexive)]
  | .ctorInfo it =>
    return [("induct", ← name it.induct), ("cidx", it.cidx), ("numParams", it.numParams),
      ("numFields", it.numFields), ("isUnsafe", it.isUnsafe)]
  | .recInfo it =>
    let rules ← it.rules.mapM fun rule => do
      return Json.mkObj [("ctor", ← name rule.ctor), ("nfields", rule.nfields), ("rhs", ← term rule.rhs)]
    return [("all", ← names it.all), ("numParams", it.numParams), ("numIndices", it.numIndices),
      ("numMotives", it.numMotives), ("numMinors", it.numMinors), ("rules", toJson rules),
      ("k", it.k), ("isUnsafe", it.isUnsafe)]

def constant (info : ConstantInfo) : M Json := do
  for parameter in info.levelParams do discard (level (.param parameter))
  return .mkObj <| [("name", toJson (← name info.name)), ("levelParams", ← names info.levelParams),
    ("type", toJson (← term info.type))] ++ (← ownFields info)

/-- The constants that a kernel adds in one step with this one. -/
partial def groupOf (env : Kernel.Environment) (name : Name) : List ConstantInfo :=
  match env.find? name with
  | some (.ctorInfo it) => groupOf env it.induct
  | some (.recInfo it) => groupOf env it.all.head!
  | some (.quotInfo _) => [``Quot, ``Quot.mk, ``Quot.lift, ``Quot.ind].filterMap env.find?
  | some (.inductInfo it) =>
    let types := it.all.filterMap env.find?
    let nested := (List.range it.numNested).map fun index => it.all.head!.str s!"rec_{index + 1}"
    types ++ (types.flatMap (·.inductiveVal!.ctors) ++ it.all.map mkRecName ++ nested).filterMap env.find?
  | other => other.toList

/-- A kernel gives a literal its meaning by constants that the term need not name. -/
def needs (info : ConstantInfo) : Array Name :=
  let rules := if let .recInfo it := info then it.rules.toArray.map (·.rhs) else #[]
  let terms := #[info.type] ++ (info.value? (allowOpaque := true)).toArray ++ rules
  let hasText := terms.any fun it => (it.find? (·.isStringLit)).isSome
  constantsIn terms ++ (if hasText then #[``Char.ofNat, ``String.ofList] else #[])

def kindWord : ConstantInfo → String
  | .axiomInfo _ => "axiom"
  | .defnInfo _ => "def"
  | .opaqueInfo _ => "opaque"
  | .quotInfo _ => "quot"
  | _ => "thm"

partial def declare (wanted : Name) : M Unit := do
  if (← get).declared.contains wanted then return
  let group := groupOf (← read).1 wanted
  modify fun state => { state with declared := group.foldl (·.insert ·.name) state.declared }
  for info in group do (needs info).forM declare
  if group.any (·.isInductive) then
    let part (belongs : ConstantInfo → Bool) := toJson <$> (group.filter belongs).mapM constant
    line [("inductive", .mkObj [("types", ← part (·.isInductive)), ("ctors", ← part (·.isCtor)),
      ("recs", ← part (· matches .recInfo _))])]
  else for info in group do line [(kindWord info, ← constant info)]

end Lean4Export

open Lean4Export in
/-- The judge has accepted this theory. -/
public def writeLean4Export (env : Environment) (theorems : Array Name) (theory : Theory)
    (path : System.FilePath) : IO Json := do
  let replayed ← replay env.toKernelEnv theory
  let file ← IO.FS.Handle.mk path .write
  let writeAll : M Unit := do
    line [("meta", .mkObj [
      ("exporter", .mkObj [("name", "tcsexam-fast"), ("version", "1")]),
      ("lean", .mkObj [("githash", githash), ("version", versionString)]),
      ("format", .mkObj [("version", "3.1.0")])])]
    (#[``Eq, ``Nat] ++ theorems).forM declare
  writeAll.run (replayed.env, file) |>.run' {}
  file.flush
  return .null

end TcsExam
