/-
A theory as plain data: what crosses from the submission's sandbox to the judge.

A compiled Lean file is an image of memory, and mapping a forged one can subvert its reader. This
format is a series of tagged records instead. Names, levels and terms refer to earlier records by
number, so sharing is kept and no cycle can be written. The reader checks every number, and builds
each object with Lean's own constructors. There is no way to write a free variable, a metavariable,
a recursor, a quotient or an unsafe declaration.
-/
module

public import Declarations

open Lean

namespace TcsExam

inductive Tag where
  | nameText | nameNumber
  | levelSucc | levelMax | levelIMax | levelParam
  | bound | sort | const | app | lambda | pi | letIn | natural | text | projection
  | «import» | «axiom» | definition | «theorem» | «opaque» | «inductive»
  deriving DecidableEq

/-- Lean keeps the range of a term's bound variables in 20 bits. -/
def indexLimit : Nat := 2 ^ 20 - 2

def hintCode : ReducibilityHints → Nat
  | .opaque => 0
  | .abbrev => 1
  | .regular height => height.toNat + 2

def hintOfCode : Nat → ReducibilityHints
  | 0 => .opaque
  | 1 => .abbrev
  | height + 2 => .regular height.toUInt32

namespace Writer

structure State where
  bytes : ByteArray := {}
  names : Std.HashMap Name Nat := {(.anonymous, 0)}
  levels : Std.HashMap Level Nat := {(.zero, 0)}
  terms : Std.HashMap Expr Nat := {}

abbrev M := StateRefT State IO

/-- Seven bits to a byte, lowest first. The high bit says that more follow. -/
partial def pushNumber (bytes : ByteArray) (number : Nat) : ByteArray :=
  if number < 128 then bytes.push number.toUInt8
  else pushNumber (bytes.push (number % 128 + 128).toUInt8) (number / 128)

/-- Lowest byte first. Halving keeps a huge literal from taking quadratic time. -/
partial def pushDigits (bytes : ByteArray) (number count : Nat) : ByteArray :=
  if count ≤ 1 then bytes.push number.toUInt8 else
  let half := count / 2
  let low := pushDigits bytes (number &&& (1 <<< (8 * half) - 1)) half
  pushDigits low (number >>> (8 * half)) (count - half)

def digits (number : Nat) : ByteArray :=
  pushDigits {} number (number.log2 / 8 + 1)

def record (tag : Tag) (numbers : Array Nat) (blob : Option ByteArray := none) : M Unit :=
  modify fun state =>
    let bytes := numbers.foldl pushNumber (pushNumber state.bytes tag.ctorIdx)
    let bytes := match blob with
      | some blob => pushNumber bytes blob.size ++ blob
      | none => bytes
    { state with bytes }

def name (it : Name) : M Nat := do
  if let some index := (← get).names[it]? then return index
  match it with
  | .anonymous => pure ()
  | .str start last => record .nameText #[← name start] last.toUTF8
  | .num start last => record .nameNumber #[← name start] (digits last)
  modifyGet fun state =>
    (state.names.size, { state with names := state.names.insert it state.names.size })

def level (it : Level) : M Nat := do
  if let some index := (← get).levels[it]? then return index
  match it with
  | .succ inner => record .levelSucc #[← level inner]
  | .max left right => record .levelMax #[← level left, ← level right]
  | .imax left right => record .levelIMax #[← level left, ← level right]
  | .param parameter => record .levelParam #[← name parameter]
  | _ => throw <| .userError "a universe level is left undetermined"
  modifyGet fun state =>
    (state.levels.size, { state with levels := state.levels.insert it state.levels.size })

def list (write : α → M (Array Nat)) (items : List α) : M (Array Nat) :=
  items.foldlM (fun numbers item => return numbers ++ (← write item)) #[items.length]

/-- The names and brackets of binders mean nothing to the kernel, and are dropped. -/
def term (it : Expr) : M Nat := do
  if let some index := (← get).terms[it]? then return index
  match it with
  | .mdata _ inner => return ← term inner
  | .bvar index => record .bound #[index]
  | .sort sort => record .sort #[← level sort]
  | .const constant levels =>
    record .const (#[← name constant] ++ (← list (return #[← level ·]) levels))
  | .app function argument => record .app #[← term function, ← term argument]
  | .lam _ type body _ => record .lambda #[← term type, ← term body]
  | .forallE _ type body _ => record .pi #[← term type, ← term body]
  | .letE _ type value body isHave =>
    record .letIn #[← term type, ← term value, ← term body, isHave.toNat]
  | .lit (.natVal number) => record .natural #[] (digits number)
  | .lit (.strVal text) => record .text #[] text.toUTF8
  | .proj type field inner => record .projection #[← name type, field, ← term inner]
  | .fvar _ | .mvar _ => throw <| .userError "a declaration has a variable that nothing binds"
  modifyGet fun state =>
    (state.terms.size, { state with terms := state.terms.insert it state.terms.size })

def parameters : List Name → M (Array Nat) :=
  list (return #[← name ·])

def signature (it : ConstantVal) : M (Array Nat) :=
  return #[← name it.name] ++ (← parameters it.levelParams) ++ #[← term it.type]

def inductiveType (it : InductiveType) : M (Array Nat) := do
  let constructors ← list (fun each => return #[← name each.name, ← term each.type]) it.ctors
  return #[← name it.name, ← term it.type] ++ constructors

def declaration : Declaration → M Unit
  | .axiomDecl it => do record .axiom (← signature it.toConstantVal)
  | .defnDecl it => do
    record .definition ((← signature it.toConstantVal) ++ #[← term it.value, hintCode it.hints])
  | .thmDecl it => do record .theorem ((← signature it.toConstantVal).push (← term it.value))
  | .opaqueDecl it => do record .opaque ((← signature it.toConstantVal).push (← term it.value))
  | .inductDecl levels numParams types _ => do
    record .inductive ((← parameters levels) ++ #[numParams] ++ (← list inductiveType types))
  | _ => throw <| .userError "a declaration is of a kind that cannot be exported"

end Writer

public def Theory.write (theory : Theory) (path : System.FilePath) : IO Unit := do
  let writeAll : Writer.M Unit := do
    for imported in theory.imports do Writer.record .import #[← Writer.name imported]
    theory.declarations.forM Writer.declaration
  IO.FS.writeBinFile path (← writeAll.run {}).2.bytes

namespace Reader

structure State where
  position : Nat := 0
  names : Array Name := #[.anonymous]
  levels : Array Level := #[.zero]
  terms : Array Expr := #[]
  imports : Array Name := #[]
  declarations : Array Declaration := #[]

abbrev M := ReaderT ByteArray (StateRefT State IO)

def fail (what : String) : M α := do
  throw <| .userError s!"the exported declarations are malformed at byte {(← get).position}: {what}"

def number (limit : Nat := UInt32.size) : M Nat := do
  let mut value := 0
  for shift in [0, 7, 14, 21, 28] do
    let some byte := (← read)[(← get).position]? | fail "they end early"
    modify fun state => { state with position := state.position + 1 }
    value := value + (byte.toNat % 128) <<< shift
    if byte < 128 then
      if value < limit then return value else break
  fail "a number is out of range"

def blob : M ByteArray := do
  let size ← number
  let start := (← get).position
  if start + size > (← read).size then fail "they end early"
  modify fun state => { state with position := start + size }
  return (← read).extract start (start + size)

def text : M String := do
  let some text := String.fromUTF8? (← blob) | fail "a text is not UTF-8"
  return text

partial def ofDigits (bytes : ByteArray) (start count : Nat) : Nat :=
  if count == 0 then 0 else if count == 1 then bytes[start]!.toNat else
  let half := count / 2
  ofDigits bytes start half ||| ofDigits bytes (start + half) (count - half) <<< (8 * half)

def natural : M Nat := do
  let bytes ← blob
  return ofDigits bytes 0 bytes.size

def earlier (table : State → Array α) : M α := do
  let index ← number
  let some item := (table (← get))[index]? | fail "a record refers to a later one"
  return item

def name := earlier (·.names)
def level := earlier (·.levels)
def term := earlier (·.terms)

def list (item : M α) : M (List α) := do
  let mut items := #[]
  for _ in [:← number] do items := items.push (← item)
  return items.toList

def signature : M ConstantVal :=
  return { name := ← name, levelParams := ← list name, type := ← term }

def inductiveType : M InductiveType :=
  return ⟨← name, ← term, ← list (return ⟨← name, ← term⟩)⟩

def addName (it : Name) : M Unit := modify fun state => { state with names := state.names.push it }

def addLevel (it : Level) : M Unit :=
  modify fun state => { state with levels := state.levels.push it }

def addTerm (it : Expr) : M Unit := modify fun state => { state with terms := state.terms.push it }

def addDeclaration (it : Declaration) : M Unit := do
  if (termsOf it).any (·.hasLooseBVars) then fail "a declaration has a variable that nothing binds"
  modify fun state => { state with declarations := state.declarations.push it }

def record : M Unit := do
  match Tag.ofNat (← number (Tag.inductive.ctorIdx + 1)) with
  | .nameText => addName (.str (← name) (← text))
  | .nameNumber => addName (.num (← name) (← natural))
  | .levelSucc => addLevel (.succ (← level))
  | .levelMax => addLevel (.max (← level) (← level))
  | .levelIMax => addLevel (.imax (← level) (← level))
  | .levelParam => addLevel (.param (← name))
  | .bound => addTerm (.bvar (← number indexLimit))
  | .sort => addTerm (.sort (← level))
  | .const => addTerm (.const (← name) (← list level))
  | .app => addTerm (.app (← term) (← term))
  | .lambda => addTerm (.lam `x (← term) (← term) .default)
  | .pi => addTerm (.forallE `x (← term) (← term) .default)
  | .letIn => addTerm (.letE `x (← term) (← term) (← term) ((← number 2) == 1))
  | .natural => addTerm (.lit (.natVal (← natural)))
  | .text => addTerm (.lit (.strVal (← text)))
  | .projection => addTerm (.proj (← name) (← number indexLimit) (← term))
  | .import =>
    let imported ← name
    modify fun state => { state with imports := state.imports.push imported }
  | .axiom => addDeclaration (.axiomDecl ⟨← signature, false⟩)
  | .definition =>
    addDeclaration (.defnDecl ⟨← signature, ← term, hintOfCode (← number), .safe, []⟩)
  | .theorem => addDeclaration (.thmDecl ⟨← signature, ← term, []⟩)
  | .opaque => addDeclaration (.opaqueDecl ⟨← signature, ← term, false, []⟩)
  | .inductive =>
    addDeclaration (.inductDecl (← list name) (← number indexLimit) (← list inductiveType) false)

end Reader

public def Theory.read (path : System.FilePath) : IO Theory := do
  let bytes ← IO.FS.readBinFile path
  let readAll : Reader.M Unit := do
    while (← get).position < bytes.size do Reader.record
  let (_, state) ← readAll.run bytes |>.run {}
  return ⟨state.imports, state.declarations⟩

end TcsExam
