"""`recheck`: new verdicts on a run's stored answers, without running any solver."""

import dataclasses
from pathlib import Path

from tcsexam_fast._base.errors import InputError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.entries import path_text
from tcsexam_fast._runs.export import export_records
from tcsexam_fast._runs.store import Run
from tcsexam_fast._solver.recheck import SolverRecheck
from tcsexam_fast._solver.results import Grading, read_grading

from .objects import ObjectJudge, recheck_objects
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

    `instances`, `upstream` and `lean_project` are needed only where those have moved.
    """
    require_positive("budget", budget)
    moved = None if instances is None else Path(instances)
    with Run(run, "update") as opened:
        plan, gradings = opened.exam_plan(), opened.gradings()
        if plan is None and not (gradings and gradings[0].summary):
            raise InputError(f"the run {opened.folder} is unfinished; carry it on with `grade`")
        # No solver runs, so only an exam, for its Lean files, needs the sandbox.
        with Machine(no_sandbox=no_sandbox or plan is None, cancel=cancel) as machine:
            solvers = [
                SolverRecheck(
                    opened,
                    stored,
                    machine,
                    moved / stored.label.task if moved and plan else moved,
                    budget,
                )
                for stored in gradings
                if stored.setup.track == "solver"
            ]
            for solver in solvers:
                solver.complete()
            if plan is None:
                (stored,) = opened.gradings()
                assert stored.summary is not None
                export_records(opened, stored)
                return read_grading(opened, stored, stored.summary)

            plan = dataclasses.replace(
                plan,
                upstream=_moved(plan.upstream, upstream),
                lean_project=_moved(plan.lean_project, lean_project),
            )
            judge = ObjectJudge(opened, machine, plan, budget)
            objects = [stored for stored in gradings if stored.setup.track != "solver"]
            machine.each(lambda each: recheck_objects(judge, each), objects, len(machine.cores))
            export_exam(opened, plan)
            return read_exam(opened, plan)


def _moved(stored: str | None, given: PathLike | None) -> str | None:
    return stored if given is None else path_text(Path(given))
