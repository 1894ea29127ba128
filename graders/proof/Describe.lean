/-
Prints a task's statements with every definition of the task's own beneath them, as Lean read them.
-/
module

public import Declarations
import Lean.Meta.Eqns
import Lean.PrettyPrinter

open Lean Meta

namespace TcsExam

def describeConstant (info : ConstantInfo) : MetaM String := do
  let signature := (← PrettyPrinter.ppSignature info.name).fmt
  match info with
  | .defnInfo it => return toString f!"def {signature} :={Std.Format.indentD (← ppExpr it.value)}"
  | .inductInfo _ => return toString f!"inductive {signature}"
  | .ctorInfo _ => return toString f!"constructor {signature}"
  | .thmInfo _ => return toString f!"theorem {signature}"
  | _ => return toString f!"opaque {signature}"

/-- Each follows what it uses. A recursive definition is given by its equation. -/
public def describe (declarations : Array Declaration) : MetaM (Array String) := do
  let names := declarations.flatMap fun
    | .inductDecl _ _ types _ => (types.flatMap fun it => it.name :: it.ctors.map (·.name)).toArray
    | other => other.getTopLevelNames.toArray
  names.filterMapM fun name => do
    let env ← getEnv
    let info ← getConstInfo name
    if (privateToUserName name).isInternalDetail || isAuxRecursor env name || env.isProjectionFn name
      then return none
    let some equation ← getUnfoldEqnFor? name | describeConstant info
    let signature := (← PrettyPrinter.ppSignature name).fmt
    let body := Std.Format.indentD (← ppExpr (← getConstVal equation).type)
    return toString f!"def {signature} such that{body}"

end TcsExam
