/-
The axioms that a proof rests on.

The library is walked too, and no list that it stores is believed. What a walk has shown is kept for
later ones: the constants that rest on nothing but the standard axioms. That memory passes from one
submission to the next, so only `survey` writes it, in a process that neither runs a submission nor
gives one to the kernel.
-/
module

public import Declarations

public section

open Lean

namespace TcsExam

def standardAxioms : Array Name := #[``propext, ``Classical.choice, ``Quot.sound]

@[extern "tcsexam_position"]
private opaque position (items : @& Array ConstantInfo) (wanted : @& ConstantInfo) : USize

/-- A set of imported constants: a bit for each, in the order of the modules. -/
structure Standard where
  library : Kernel.Environment
  modules : Array ModuleData
  starts : Array Nat
  bits : ByteArray

def Standard.empty (env : Environment) : Standard :=
  let modules := env.header.moduleData
  let starts := modules.foldl (init := #[0]) fun starts it =>
    starts.push (starts.back! + it.constants.size)
  { library := env.toKernelEnv, modules, starts, bits := {} }

def Standard.numBytes (known : Standard) : Nat :=
  known.starts.back! / 8 + 1

def Standard.place? (known : Standard) (name : Name) : Option Nat := do
  let index := (← known.library.const2ModIdx[name]?).toNat
  let constants := (← known.modules[index]?).constants
  let place := (position constants (← known.library.find? name)).toNat
  guard (place < constants.size)
  return known.starts[index]! + place

def Standard.contains (known : Standard) (name : Name) : Bool :=
  known.bits.size == known.numBytes && (known.place? name).any fun place =>
    known.bits[place / 8]! >>> (place % 8).toUInt8 &&& 1 == 1

/--
The constants beneath the roots, each with one that uses it. Only the statement of an `assumed`
theorem is followed, and nothing that is `skipped`.
-/
def constantsBeneath (env : Kernel.Environment) (roots : Array Name) (assumed : Array Name := #[])
    (skipped : Name → Bool := fun _ => false) : Array (Name × Name) :=
  reachable roots fun name => if skipped name then #[] else
    match env.find? name with
    | some info => if assumed.contains name then constantsIn #[info.type] else usedBy info
    | none => #[]

def axiomsAmong (env : Kernel.Environment) (constants : Array (Name × Name)) : Array (Name × Name) :=
  constants.filter fun (name, _) => env.find? name matches some (.axiomInfo _) | none

/-- Adds what lies beneath the imported constants that the theory names. -/
def survey (known : Standard) (theory : Theory) : Standard := Id.run do
  let mut known := known
  if known.bits.size != known.numBytes then
    known := { known with bits := ⟨.replicate known.numBytes 0⟩ }
  for root in constantsIn (theory.declarations.flatMap termsOf) do
    let beneath := constantsBeneath known.library #[root] (skipped := known.contains)
    unless (axiomsAmong known.library beneath).all (standardAxioms.contains ·.1) do continue
    for place in beneath.filterMap (known.place? ·.1) do
      let byte := known.bits[place / 8]! ||| 1 <<< (place % 8).toUInt8
      known := { known with bits := known.bits.set! (place / 8) byte }
  return known

end TcsExam
