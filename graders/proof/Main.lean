/-
The judge program.

    judge HEADER [THREADS STAGE INPUT OUTPUT]

It loads the imports of HEADER, the start of a Lean file. With no more arguments it is then a fork
server, and each copy gets the rest. So each stage is a process of its own. It reads `request`,
`reference` and `theory` in the folder INPUT, and writes `result.json` in OUTPUT.
-/
module

import Axioms
import Export
import Format
import Judge
import Native
import Lean4Export
import Lean.Elab.Import

open Lean System TcsExam

abbrev Loaded := Except String (Environment × Standard)

/-- A failure is kept for the stage to report. -/
@[export tcsexam_load]
def load (header : String) : IO Loaded := do
  searchPathRef.set (← addSearchPathFromEnv [])
  unsafe enableInitializersExecution
  let input := Parser.mkInputContext header "Basic.lean"
  let (parsed, _, messages) ← Parser.parseHeader input
  let (env, messages) ←
    Elab.processHeader parsed options messages input (leakEnv := true) (mainModule := moduleName)
  let some error := messages.toArray.find? (·.severity == .error)
    | unsafe Runtime.markPersistent (α := Loaded) (.ok (env, .empty env))
  return .error (← error.data.toString)

def requestIn [FromJson α] (input : FilePath) : IO α := do
  IO.ofExcept (Json.parse (← IO.FS.readFile (input / "request")) >>= fromJson?)

/-- For the stages that trust their process. Once it is ready, a failure is the submission's doing. -/
def check (stage : String) (env : Environment) (known : Standard) (input output : FilePath) :
    IO Json := do
  let reference ← Theory.read (input / "reference")
  if reference.imports != env.imports.map (·.module) || env.header.isModule then
    throw <| .userError "the imports that are loaded are not the reference's"
  let known := { known with bits := ← IO.FS.readBinFile (input / "known") }
  IO.println "ready"
  (← IO.getStdout).flush
  let theory := Theory.read (input / "theory")
  match stage with
  | "judge" => judge env reference known (← requestIn input) theory
  | "evaluate" => evaluateClaims known env (← requestIn input) (← theory)
  | "survey" =>
    IO.FS.writeBinFile (output / "known") (survey known (← theory)).bits
    return .null
  | "write" => writeLean4Export env (← requestIn input) (← theory) (output / "export")
  | _ => throw <| .userError s!"unknown stage {stage}"

@[export tcsexam_run]
def run (loaded : Loaded) (arguments : Array String) : IO Unit := do
  let #[stage, input, output] := arguments | throw <| .userError "unknown arguments"
  let (input, output) : FilePath × FilePath := (input, output)
  let result ← if stage == "export" then
      exportFile (loaded.map (·.1)) (← requestIn input) input output
    else
      let (env, known) ← IO.ofExcept loaded
      check stage env known input output
  IO.FS.writeFile (output / "result.json") result.compress
  -- Returning would free the environment, and wait for any task that a tactic left running.
  IO.Process.forceExit 0
