/-
Writes a compiled library of Mathlib's size into the folder that its argument names: 8,500 modules of
47 theorems each. Every theorem uses two earlier ones, so the last rests on most of the library.
-/
import Lean
open Lean

def numModules := 8500
def theoremsPerModule := 47
def layerWidth := 50

def moduleName (index : Nat) : Name := .str `Big s!"M{index}"
def theoremName (index number : Nat) : Name := .str (moduleName index) s!"t{number}"

/-- Each module imports two of the layer below. -/
def below (index : Nat) : Array Nat :=
  if index < layerWidth then #[] else
  let start := (index / layerWidth - 1) * layerWidth
  #[index - layerWidth, start + (7 * index + 1) % layerWidth]

def statement : Expr := mkNatEq (mkNatLit 1) (mkNatLit 1)

def proofFrom (used : Array Name) : Expr :=
  let one := mkNatLit 1
  used.foldl (init := mkApp2 (.const ``Eq.refl [1]) Nat.mkType one) fun proof name =>
    mkApp6 (.const ``Eq.trans [1]) Nat.mkType one one one (.const name []) proof

def save (folder : System.FilePath) (name : Name) (imports : Array Name)
    (constants : Array ConstantInfo) : IO Unit := do
  let data (constants : Array ConstantInfo) : ModuleData := {
    isModule := true, imports := imports.map ({ module := · }), constants
    constNames := constants.map (·.name), extraConstNames := #[], entries := #[] }
  let stated := constants.map fun it => .axiomInfo ⟨it.toConstantVal, false⟩
  let path := modToFilePath folder name
  saveModuleDataParts name
    #[(path "olean", data stated), (path "olean.server", data stated), (path "olean.private", data constants)]
  saveModuleDataParts (name ++ `ir) #[(path "ir.sig", default), (path "ir", default)]

def main (arguments : List String) : IO Unit := do
  let folder : System.FilePath := arguments.head!
  IO.FS.createDirAll (folder / "Big")
  for index in [:numModules] do
    let constants := (Array.range theoremsPerModule).map fun number =>
      let own := if number == 0 then #[] else #[theoremName index (number - 1)]
      let imported := (below index)[number % 2]?.toArray.map (theoremName · (theoremsPerModule - 1))
      .thmInfo { name := theoremName index number, levelParams := [], type := statement
                 value := proofFrom (own ++ imported) }
    save folder (moduleName index) (#[`Init, `Lean, `Std] ++ (below index).map moduleName) constants
  save folder `Big ((Array.range numModules).map moduleName) #[]
