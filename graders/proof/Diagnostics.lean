/-
What a prover wants to hear of a failed proof: each error, and the goals at each `sorry`.
-/
module

public import Lean.Language.Basic
import Lean.Server.InfoUtils

open Lean Elab Language

namespace TcsExam

public structure Diagnostic where
  kind : String := "error"
  line : Nat := 1
  /-- From 0, as Lean counts. -/
  column : Nat := 0
  text : String
  deriving ToJson

def maxDiagnostics : Nat := 1000

public def errorsIn (messages : Array Message) : IO (Array Diagnostic) :=
  (messages.filter (·.severity == .error)).take maxDiagnostics |>.mapM fun message =>
    return { message.pos with text := ← message.data.toString }

/-- Where the author wrote `sorry` or `admit`, and not a macro. -/
def writtenGap? (source : Syntax) : Option String.Pos.Raw := do
  let .atom (.original _ start _ _) word := source[0] | none
  guard (source.getNumArgs == 1 && (word == "sorry" || word == "admit"))
  return start

def goalsAt (context : ContextInfo) : Info → IO (Option Format)
  | .ofTacticInfo it => some <$> { context with mctx := it.mctxBefore }.ppGoals (it.goalsBefore.take 1)
  | .ofTermInfo it => it.runMetaM context do
    let type ← it.expectedType?.getDM (Meta.inferType it.expr)
    some <$> Meta.ppGoal (← Meta.mkFreshExprMVar type).mvarId!
  | _ => pure none

/-- One `sorry` may close several goals, as after `<;>`, and then has an entry for each. -/
public def gapsIn (text : FileMap) (snapshots : Array Snapshot) : IO (Array Diagnostic) := do
  let mut found : Array Diagnostic := #[]
  for tree in snapshots.filterMap (·.infoTree?) do
    let gaps := tree.foldInfo (init := #[]) fun context info gaps =>
      (writtenGap? info.stx).elim gaps fun start => gaps.push (start, context, info)
    for (start, context, info) in gaps.take (maxDiagnostics - found.size) do
      let .ok (some goals) ← (goalsAt context info).toBaseIO | continue
      found := found.push { text.toPosition start with kind := "sorry", text := toString goals }
  return found

end TcsExam
