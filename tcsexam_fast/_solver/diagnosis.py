"""Says whether a solver of one task would find here what it needs."""

from pathlib import Path

from msgspec.structs import replace

from tcsexam_fast._catalogue.track import ExamContext, Finding
from tcsexam_fast._verify.answers.task import SolverTask

from .plan import make_plan
from .preflight import try_solver, try_starter
from .submission import baseline_of, has_baseline
from .tools import solvers_view


def diagnose(task: SolverTask, exam: ExamContext) -> list[Finding]:
    """Where there is no starter, our own baseline shows that a solver builds and runs."""
    options = exam.running
    if options.instances is not None and (own := Path(options.instances, task.id)).is_dir():
        options = replace(options, instances=own)
    plan = make_plan(task, options, exam.executor, exam.place)
    view, image = solvers_view(task, plan.environment.layout), plan.environment.image
    findings = [Finding("image", f"{image.name} ({image.digest})")] if image else []
    for tool in task.build.promises:
        found = view.find(tool)
        findings.append(Finding(tool, found) if found else Finding(tool, "missing", "doubtful"))
    if starter := try_starter(plan, options.upstream):
        findings.append(starter)
    elif has_baseline(task):
        findings.append(try_solver(plan, baseline_of(task), "our baseline", is_compared=False))
    return findings
