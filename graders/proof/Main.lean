/-
The judge program. Each stage is a process of its own, and writes its result as JSON.

    export SOURCE THEORY RESULT THEOREM...
    judge REFERENCE REQUEST THEORY RESULT
    evaluate REFERENCE REQUEST THEORY RESULT

The last two load the reference's imports, say that they are ready, and wait for a line of standard
input. The request and the theory need not exist before then.
-/
module

import Export
import Judge
import Native

open Lean TcsExam

/-- Once the caller has been told that all is in place, any failure is the submission's doing. -/
def awaitRequest [FromJson α] (path : String) : IO α := do
  IO.println "ready"
  (← IO.getStdout).flush
  discard (← IO.getStdin).getLine
  IO.ofExcept (Json.parse (← IO.FS.readFile path) >>= fromJson?)

def run : List String → IO (String × Json)
  | "export" :: source :: theory :: result :: roots =>
    return (result, ← exportFile source theory (roots.map String.toName))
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
