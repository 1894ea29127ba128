"""`recheck`: new verdicts on a run's stored answers, without running any solver."""

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._base.printable import some
from tcsexam_fast._catalogue.track import ExamContext, track_named
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.export import export_records
from tcsexam_fast._runs.place import Place
from tcsexam_fast._runs.store import Run
from tcsexam_fast._solver.results import Grading, read_grading

from .results import Exam, export_exam, read_exam


def recheck(
    run: PathLike,
    *,
    instances: PathLike | None = None,
    upstream: PathLike | None = None,
    lean_project: PathLike | None = None,
    budget: float = 1.0,
    no_sandbox: bool = False,
    cancel: Cancellation | None = None,
) -> Grading | Exam:
    """Replace the run's verdicts and scores, and return what `grade` or `exam` would.

    `instances`, `upstream` and `lean_project` are needed only where those have moved. If a stored
    answer is damaged, its verdict stays, and JudgeError is raised once all the others are done.
    """
    running = RunOptions(instances=instances, budget=budget)
    with Run(run, "update") as opened:
        plan, gradings = opened.exam_plan(), opened.gradings()
        if plan is None and not (gradings and all(each.summary for each in gradings)):
            raise InputError(f"the run {opened.folder} is unfinished; resume it with `grade`")
        checking = CheckOptions(
            budget=budget,
            upstream=upstream or (plan.upstream if plan else None),
            lean_project=lean_project or (plan.lean_project if plan else None),
            no_sandbox=no_sandbox,
        )
        faults: list[str] = []
        # No solver runs, so only an exam, for its Lean files, needs the sandbox.
        with LocalExecutor(no_sandbox=no_sandbox or plan is None, cancel=cancel) as executor:
            suite = plan.suite if plan else None
            exam = ExamContext(executor, suite, running, checking, Place(opened.folder))
            work = [track_named(each.setup.track).recheck(opened, each, exam) for each in gradings]
            executor.each(lambda each: faults.extend(each.complete()), work, executor.num_cores)
        result: Grading | Exam
        if plan is None:
            for stored in gradings:
                export_records(opened, stored)
            result = read_grading(opened)
        else:
            export_exam(opened, plan)
            result = read_exam(opened, plan)
    if faults:
        raise JudgeError(
            f"{len(faults)} verdict(s) could not be checked again and stay as they were, while the "
            f"others were replaced: {some(sorted(faults))}"
        )
    return result
