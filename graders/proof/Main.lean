/-
The judge program. Each stage is a process of its own, and writes its result as JSON.

    export SOURCE THEORY RESULT REFERENCE THEOREM...
    judge REFERENCE REQUEST THEORY RESULT
    evaluate REFERENCE REQUEST THEORY RESULT

To export a reference itself, REFERENCE is empty. The last two say that they are ready once they
have loaded the reference's imports.
-/
module

import Export
import Format
import Judge
import Native

open Lean TcsExam

/-- Once the caller has been told that all is in place, any failure is the submission's doing. -/
def awaitRequest [FromJson α] (path : String) : IO α := do
  IO.println "ready"
  (← IO.getStdout).flush
  IO.ofExcept (Json.parse (← IO.FS.readFile path) >>= fromJson?)

def run : List String → IO (String × Json)
  | "export" :: source :: theory :: result :: reference :: slots => do
    let reference? ← if reference.isEmpty then pure none else some <$> Theory.read reference
    return (result, ← exportFile source theory reference? (slots.toArray.map String.toName))
  | ["judge", reference, request, theory, result] =>
    return (result, ← judge reference (awaitRequest request) theory)
  | ["evaluate", reference, request, theory, result] =>
    return (result, ← evaluateClaims reference (awaitRequest request) theory)
  | _ => throw <| .userError "unknown arguments"

public def main (arguments : List String) : IO Unit := do
  searchPathRef.set (← addSearchPathFromEnv [])
  let (path, result) ← run arguments
  IO.FS.writeFile path result.compress
  -- Returning would free the environment, and wait for any task that a tactic left running.
  IO.Process.forceExit 0
