"""Vets a Lean task: its starting file, its solution, and whether automation settles a statement.

A statement that falls to a tactic, or whose negation does, most often says something else than was
meant. What a tactic finds goes through the judge, so that it cannot rest on the `sorry` beside it.
"""

import re
from collections.abc import Iterator

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.files import read_string
from tcsexam_fast._base.options import CheckOptions
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._catalogue.track import ExamContext, Finding, Vetted
from tcsexam_fast._verify.lean import checking, limits, toolchain
from tcsexam_fast._verify.lean.problem import Problem, Reference, Request, Target
from tcsexam_fast._verify.lean.processes import HostError, Stopped
from tcsexam_fast._verify.lean.stages import Stages
from tcsexam_fast._verify.lean.task import LeanTask

_START = "environment/app/Task/Basic.lean"
_SOLUTION = "solution/Basic.lean"
_HEARTBEATS = 5000
_DEFINITION = re.compile(r"def ([^\s{]+?)\.?[\s{]")
# Those of Mathlib count where a task imports it, and else fail as unknown.
_TACTICS = (
    "decide",
    "intros; trivial",
    "intros; omega",
    "simp_all [{definitions}]",
    "grind [{definitions}]",
    "exact ⟨0, by simp [{definitions}]⟩",
    "intro all; have := all 0; simp [{definitions}] at this",
    "intro all; exact absurd (all 0) (by decide)",
    "intro all; exact absurd (all 1) (by decide)",
    "aesop",
    "intros; norm_num",
    "intros; nlinarith",
)


def vet(task: LeanTask, exam: ExamContext) -> Vetted:
    options, stop = exam.checking, exam.executor.stop
    try:
        reference = checking.load_problem(task).reference
    except JudgeError as error:
        return Vetted([Finding("task's files", str(error), "failed")])
    toolchain.find(task, reference.text, options.lean_project)
    try:
        formal, fallen = checking.with_stages(task, options, stop, _examined)
    except HostError:
        raise
    except JudgeError as error:
        if not str(error).startswith("the task's reference"):
            raise
        return Vetted([Finding("reference", str(error), "failed")])
    instruction = task.folder / "instruction.md"
    is_upstreams = instruction.exists() and not task.is_bundled
    prose = read_string(instruction, "statement") if is_upstreams else Task.statement(task)
    return Vetted([*_files(task, options), *fallen], formal, prose)


def _files(task: LeanTask, options: CheckOptions) -> Iterator[Finding]:
    start = task.folder / _START
    verdict = checking.check(task, start if start.is_file() else task.reference().encode(), options)
    errors = [each for each in verdict.diagnostics or () if each.kind == "error"]
    if verdict.status not in ("ok", "invalid") or errors:
        text = str(errors[0]) if errors else f"{verdict.status}: {verdict.reason}"
        yield Finding("starting file", text, "failed")
    elif verdict.reward or verdict.checkpoint_credit:
        yield Finding("starting file", f"it scores as it is: {verdict.reason}", "failed")
    else:
        yield Finding("starting file", "it compiles, and scores 0")
    if not (solution := task.folder / _SOLUTION).is_file():
        yield Finding("solution", f"there is no {_SOLUTION}", "skipped")
    else:
        verdict = checking.check(task, solution, options)
        yield Finding("solution", verdict.reason, "ok" if verdict.ok else "failed")


def _examined(problem: Problem, stages: Stages) -> tuple[str, list[Finding]]:
    described = stages.compile_reference(problem.reference, describes=True).described
    formal = "\n\n".join(described) + "\n"
    if not problem.reference.names:
        return formal, [Finding("automation", "a submission writes the claim itself", "skipped")]
    definitions = [found[1] for each in described if (found := _DEFINITION.match(each))]
    findings = []
    for name in problem.reference.names:
        try:
            fallen = _fallen(problem, stages, name, definitions)
        except Stopped as error:
            findings.append(Finding(name, f"the tactics did not finish: {error}", "doubtful"))
            continue
        if "¬" in fallen:
            findings.append(Finding(name, f"its negation falls to `{fallen['¬']}`", "failed"))
        elif fallen:
            # A checkpoint may be easy, and so may a claim at the numerals that it starts with.
            text = f"it falls to `{fallen['']}`"
            findings.append(
                Finding(name, text, "failed" if name in problem.main_names else "doubtful")
            )
        else:
            text = f"neither it nor its negation falls to {len(_TACTICS)} tactics"
            findings.append(Finding(name, text))
    return formal, findings


def _fallen(problem: Problem, stages: Stages, name: str, definitions: list[str]) -> dict[str, str]:
    """The first tactic that proves it, under "", and that proves its negation, under "¬"."""
    unfolding = "".join(f"  try unfold _root_.{each}\n" for each in reversed(definitions))
    listed = ", ".join(f"_root_.{each}" for each in definitions)
    trials = {
        f"vetted_{len(sign)}_{at}": (sign, tactic)
        for sign in ("", "¬")
        for at, tactic in enumerate(_TACTICS)
    }

    def text(has_proofs: bool) -> str:
        parts = [problem.reference.text]
        for trial, (sign, tactic) in trials.items():
            proof = (
                f"{unfolding}  ({tactic.format(definitions=listed)})" if has_proofs else "  sorry"
            )
            parts.append(f"set_option maxHeartbeats {_HEARTBEATS} in")
            parts.append(f"theorem _root_.{trial} : {sign}(type_of% @_root_.{name}) := by\n{proof}")
        return "\n".join(parts) + "\n"

    names, seconds = tuple(trials), limits.checking_seconds(problem.time_limit, 1)
    reference = stages.reference(Reference(text(False), names))
    stages.compile(text(True), names, reference, problem.time_limit)
    outcomes = stages.judge(Request(tuple(map(Target, names))), reference, seconds, False)
    proved = [trials[each] for each, outcome in zip(names, outcomes, strict=True) if outcome.proved]
    return {sign: tactic.replace(" [{definitions}]", "") for sign, tactic in reversed(proved)}
