/- Reads the format of lean4export, and gives every declaration to a kernel that starts from nothing. -/
import Lean
open Lean

structure Tables where
  names : Array Name := #[.anonymous]
  levels : Array Level := #[.zero]
  terms : Array Expr := #[]
  env : Kernel.Environment

abbrev M := StateRefT Tables IO

def field [FromJson α] (json : Json) (key : String) : M α := IO.ofExcept (json.getObjValAs? α key)
def at' (table : Tables → Array α) (json : Json) : M α := do
  let some item := (table (← get))[← IO.ofExcept json.getNat?]? | throw (.userError "a later line")
  return item
def name (json : Json) (key := "name") : M Name := do at' (·.names) (← field json key)
def term (json : Json) (key : String) : M Expr := do at' (·.terms) (← field json key)
def names (json : Json) (key : String) : M (List Name) := do
  (← field (α := List Json) json key).mapM (at' (·.names))
def signature (json : Json) : M ConstantVal :=
  return ⟨← name json, ← names json "levelParams", ← term json "type"⟩

def add (declaration : Declaration) : M Unit := do
  match (← get).env.addDecl (maxRecDepth.set (maxHeartbeats.set {} 0) 0) declaration with
  | .ok env => modify ({ · with env })
  | .error _ => throw (.userError s!"refused: {declaration.getNames}")

def termOf (kind : String) (it : Json) : M Expr := do
  match kind with
  | "bvar" => .bvar <$> IO.ofExcept it.getNat?
  | "sort" => .sort <$> at' (·.levels) it
  | "const" => return .const (← name it) (← (← field (α := List Json) it "us").mapM (at' (·.levels)))
  | "app" => return .app (← term it "fn") (← term it "arg")
  | "lam" => return .lam (← name it) (← term it "type") (← term it "body") .default
  | "forallE" => return .forallE (← name it) (← term it "type") (← term it "body") .default
  | "letE" =>
    return .letE (← name it) (← term it "type") (← term it "value") (← term it "body") false
  | "proj" => return .proj (← name it "typeName") (← field it "idx") (← term it "struct")
  | "natVal" => return mkRawNatLit (← IO.ofExcept it.getStr?).toNat!
  | _ => mkStrLit <$> IO.ofExcept it.getStr?

def levelOf (kind : String) (it : Json) : M Level := do
  match kind with
  | "succ" => .succ <$> at' (·.levels) it
  | "param" => .param <$> at' (·.names) it
  | _ =>
    let parts ← (← IO.ofExcept it.getArr?).mapM (at' (·.levels))
    return (if kind == "max" then Level.max else Level.imax) parts[0]! parts[1]!

def addInductive (it : Json) : M Unit := do
  let types : List Json ← field it "types"
  let constructors ← (← field (α := List Json) it "ctors").mapM fun each =>
    return (← name each "induct", Constructor.mk (← name each) (← term each "type"))
  let given ← types.mapM fun each => do
    let own ← name each
    return InductiveType.mk own (← term each "type") ((constructors.filter (·.1 == own)).map (·.2))
  add (.inductDecl (← names types.head! "levelParams") (← field types.head! "numParams") given false)
  for each in ← field (α := List Json) it "recs" do
    let some (.recInfo made) := (← get).env.find? (← name each) | throw (.userError "no recursor")
    let rules ← (← field (α := List Json) each "rules").mapM (term · "rhs")
    unless rules.length == made.rules.length && made.numMinors == (← field each "numMinors") do
      throw (.userError s!"another recursor: {made.name}")

def declare (kind : String) (it : Json) : M Unit := do
  match kind with
  | "meta" => pure ()
  | "axiom" => add (.axiomDecl ⟨← signature it, false⟩)
  | "thm" => add (.thmDecl ⟨← signature it, ← term it "value", []⟩)
  | "opaque" => add (.opaqueDecl ⟨← signature it, ← term it "value", false, []⟩)
  | "quot" => if (← field it "kind") == "type" then add .quotDecl
  | "inductive" => addInductive it
  | _ =>
    let hints : Json ← field it "hints"
    let height := (hints.getObjValAs? Nat "regular").toOption.map (.regular ·.toUInt32)
    let hints := height.getD (if hints == "abbrev" then .abbrev else .opaque)
    add (.defnDecl ⟨← signature it, ← term it "value", hints, .safe, []⟩)

def read (line : String) : M Unit := do
  let fields := (← IO.ofExcept (Json.parse line >>= Json.getObj?)).toList
  let (numbers, [(kind, it)]) := fields.partition (["in", "il", "ie"].contains ·.1)
    | throw (.userError line)
  let require (number : Json) (size : Nat) : M Unit :=
    unless number == toJson size do throw (.userError s!"out of order: {line}")
  match numbers with
  | [("in", number)] =>
    require number (← get).names.size
    let start ← name it "pre"
    let new ← if kind == "str" then start.str <$> field it "str" else start.num <$> field it "i"
    modify fun it => { it with names := it.names.push new }
  | [("il", number)] =>
    require number (← get).levels.size
    let new ← levelOf kind it
    modify fun it => { it with levels := it.levels.push new }
  | [(_, number)] =>
    require number (← get).terms.size
    let new ← termOf kind it
    modify fun it => { it with terms := it.terms.push new }
  | _ => declare kind it

def main (arguments : List String) : IO Unit := do
  let env := (← mkEmptyEnvironment).toKernelEnv
  let (_, tables) ← ((← IO.FS.lines arguments.getLast!).forM read).run { env }
  tables.env.constants.forM fun name _ => IO.println name
