/-
The judge program. Each stage is a process of its own, and writes its result as JSON.

    export SOURCE THEORY RESULT THEOREM...
    judge REQUEST REFERENCE THEORY RESULT
    evaluate CLAIMS THEORY RESULT
-/
module

import Export
import Judge
import Native

open Lean TcsExam

def readJson [FromJson α] (path : String) : IO α := do
  IO.ofExcept (Json.parse (← IO.FS.readFile path) >>= fromJson?)

def run : List String → IO (String × Json)
  | "export" :: source :: theory :: result :: roots =>
    return (result, ← exportFile source theory (roots.map String.toName))
  | ["judge", request, reference, theory, result] =>
    return (result, ← judge (← readJson request) reference theory)
  | ["evaluate", claims, theory, result] =>
    return (result, ← evaluateClaims (← readJson claims) theory)
  | _ => throw <| .userError "unknown arguments"

public def main (arguments : List String) : IO Unit := do
  searchPathRef.set (← addSearchPathFromEnv [])
  let (path, result) ← run arguments
  IO.FS.writeFile path result.compress
  -- Returning would free the environment, and wait for any task that a tactic left running.
  IO.Process.forceExit 0
