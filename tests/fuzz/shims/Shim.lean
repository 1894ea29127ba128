/-
Hands a file to the judge's reader of theories. What it takes must survive writing and reading.
-/
module

import Format

open TcsExam

/-- 0 if the file is refused, 1 if it is taken, and 2 if a copy of it changes. -/
@[export read_theory]
public def readTheory (path : String) : BaseIO UInt8 := do
  let .ok theory ← (Theory.read path).toBaseIO | return 0
  let copy (it : Theory) (name : String) : IO ByteArray := do
    if ← System.FilePath.pathExists name then IO.FS.removeFile name
    it.write name
    IO.FS.readBinFile name
  let name := path ++ ".copy"
  let isKept : IO Bool := return (← copy theory name) == (← copy (← Theory.read name) name)
  return if (← isKept.toBaseIO) matches .ok true then 1 else 2
