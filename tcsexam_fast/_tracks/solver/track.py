"""The track of tasks that take a program, which is run on instances."""

from __future__ import annotations

import dataclasses
import os
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tcsexam_fast._base import trees
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.files import PathLike, is_path
from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.track import (
    Attempt,
    Auditor,
    ExamContext,
    Finding,
    Recheck,
    Request,
    Track,
    Vetted,
)
from tcsexam_fast._host import hardware
from tcsexam_fast._native import Cancellation, Control
from tcsexam_fast._verify.answers import checking
from tcsexam_fast._verify.answers.checking import SEVERAL, Instance, Sources
from tcsexam_fast._verify.answers.task import SolverTask, find_solver_task
from tcsexam_fast._verify.check import CheckJob, for_job

if TYPE_CHECKING:
    from tcsexam_fast._catalogue.harness import HarborSide, Scorer
    from tcsexam_fast._runs.store import Run, StoredGrading

_SWAPPED_BUDGET = 0.01
_FIRST_BASELINE_LIMIT_S = 2


class SolverTrack:
    names = ("solver",)
    task_type = SolverTask
    has_toml = True

    def further_names(self, upstream: PathLike | None) -> Iterable[str]:
        return ()

    def named(self, name: str, upstream: PathLike | None) -> None:
        return None

    def load(self, folder: Path) -> None:
        return None

    def statement(self, task: SolverTask, time_limit: float | None) -> str:
        return task.statement(time_limit)

    def check(
        self, task: SolverTask, request: Request, options: CheckOptions, cancel: Cancellation | None
    ) -> Verdict:
        answer, instance, params, _ = request
        _require_no_more(task, request, options)
        budget, threads = options.budget, hardware.thread_count(options.threads)
        if type(instance) is Instance and instance._task is task and type(answer) is bytes:
            quick = not params and checking.judge_content(instance, answer, budget, threads, cancel)
            if quick:
                return quick
        if instance is None:
            raise InputError(f"{task.id} takes an instance and an answer")
        known_params, control = _known_params(task, params), Control(budget, threads, None, cancel)
        try:
            loaded = _loaded(task, instance, control)
        except JudgeError as error:
            is_swapped = _are_swapped(task, instance, answer, cancel)
            hint = "; the instance and the answer are swapped" if is_swapped else ""
            return Verdict("judge_failed", reason=f"{error}{hint}")
        verdict = checking.judge(
            task,
            loaded._checker,
            lambda: checking.read_answer(task, answer),
            known_params,
            control,
            allow_customary=True,
        )
        if verdict.status == "undecided" and task.has_own_grader:
            return _blamed(verdict, loaded, known_params, options, cancel)
        return verdict

    def check_many(
        self, task: SolverTask, request: Request, options: CheckOptions, cancel: Cancellation | None
    ) -> list[Verdict]:
        from tcsexam_fast._base.parallel import ordered_map

        answers, instance, params, _ = request
        _require_no_more(task, request, options)
        if instance is None or is_path(answers) or isinstance(answers, bytes):
            raise InputError(f"{task.id} takes an instance and a sequence of answers")
        try:
            loaded = _loaded(task, instance, Control(options.budget, 1, None, cancel))
        except JudgeError as error:
            return [Verdict("judge_failed", reason=str(error)) for _ in answers]
        alone = replace(options, threads=1)

        def check_one(answer: Sources, stop: Cancellation) -> Verdict:
            return self.check(task, Request(answer, loaded, params), alone, stop)

        return list(ordered_map(check_one, answers, hardware.thread_count(options.threads), cancel))

    def check_each(
        self, task: SolverTask, request: Request, options: CheckOptions, cancel: Cancellation | None
    ) -> list[Verdict]:
        return [self.check(task, request, options, cancel)]

    def check_job(self, task: SolverTask, request: Request, options: CheckOptions) -> CheckJob:
        answer, instance, params, _ = request
        if instance is None or isinstance(instance, Instance):
            raise InputError("the instance is not given as files")
        answers = tuple(map(for_job, answer if isinstance(answer, SEVERAL) else [answer]))
        instances = tuple(map(for_job, checking.instance_sources(task, instance)))
        options = replace(options, upstream=None, lean_project=None)
        return CheckJob(task, Request(answers, instances, params), options)

    def submission_in(self, app: Path) -> list[Path]:
        """A lone source file or program, or else a tree that has something to build at its top."""
        from tcsexam_fast._solver.submission import has_build_file, kind_of

        entries = trees.visible_entries(app)
        if has_build_file(app):
            return [app]
        if (
            len(entries) == 1
            and trees.is_readable(stat.S_IFREG, entries[0])
            and kind_of(entries[0])
        ):
            return entries
        return [app] if any(path.suffix in (".cpp", ".cc") for path in entries) else []

    def admit(self, task: str, track: str, apps: list[Path], exam: ExamContext) -> list[Attempt]:
        from tcsexam_fast._solver.attempt import SolverAttempt
        from tcsexam_fast._solver.official import options_in_exam
        from tcsexam_fast._solver.plan import make_plan
        from tcsexam_fast._solver.submission import find_submission

        found = find_solver_task(task)
        options, reasons = options_in_exam(found, exam)
        solvers = [find_submission(found, (self.submission_in(app) or [app])[0]) for app in apps]
        plan = make_plan(found, options, exam.executor, exam.place, solvers)
        plan = dataclasses.replace(plan, doubts=(*plan.doubts, *reasons))
        return [SolverAttempt(plan, solver) for solver in solvers]

    def diagnose(self, task: SolverTask, exam: ExamContext) -> list[Finding]:
        from tcsexam_fast._solver.diagnosis import diagnose

        return diagnose(task, exam)

    def auditor(self, run: Run, stored: StoredGrading, exam: ExamContext) -> Auditor:
        from .auditor import SolverAuditor

        return SolverAuditor(run, stored, exam)

    def recheck(self, run: Run, stored: StoredGrading, exam: ExamContext) -> Recheck:
        from tcsexam_fast._solver.recheck import SolverRecheck

        return SolverRecheck(run, stored, exam)

    def scorer(self, address: PathLike, task: SolverTask, options: Mapping[str, Any]) -> Scorer:
        from .scorers import AnswerScorer, SolverScorer

        has_instance = options.keys() & {"instance", "instance_text"}
        return (AnswerScorer if has_instance else SolverScorer)(address, task, options)

    def vet(self, task: SolverTask, exam: ExamContext) -> Vetted:
        from .vetting import vet

        return vet(task, exam)

    def harbor(self) -> HarborSide:
        from . import harbor

        return harbor


def _require_no_more(task: SolverTask, request: Request, options: CheckOptions) -> None:
    if options.count_violations is not None or request.plot is not None:
        raise InputError(f"{task.id} is no construction, so it has no violation count and no plot")


def _loaded(task: SolverTask, instance: Instance | Sources, control: Control) -> Instance:
    if not isinstance(instance, Instance):
        return checking.load_instance(task, instance, control)
    if instance._task is not task and instance._task.folder != task.folder:
        raise InputError(f"the instance was loaded for {instance._task.id}, not for {task.id}")
    return instance


def _known_params(task: SolverTask, params: Mapping[str, object] | None) -> dict[str, str]:
    if not params:
        return {}
    if unknown := sorted(params.keys() - set(task.params)):
        known = ", ".join(task.params) or "none"
        raise InputError(f"{task.id} has no parameter {unknown[0]!r}; it takes: {known}")
    return {name: str(value) for name, value in params.items()}


def _are_swapped(task: SolverTask, instance: Any, answer: Any, cancel: Cancellation | None) -> bool:
    """Whether a short check finds no fault with the first file of each in the other's place."""
    first, *attachments = answer if isinstance(answer, SEVERAL) and answer else (answer,)
    if isinstance(instance, SEVERAL) and len(instance) == 1:
        instance = instance[0]
    if any(is_path(f) and not os.path.isfile(f) for f in (instance, first)):
        return False  # A pipe cannot be read twice.
    control = Control(_SWAPPED_BUDGET, 1, None, cancel)
    try:
        verdict = checking.judge(
            task,
            checking.load(task, first, control),
            lambda: checking.read_answer(task, (instance, *attachments)),
            {},
            control,
            allow_customary=True,
        )
    except (InputError, JudgeError):
        return False
    return verdict.status in ("ok", "unsolved")


def _blamed(
    verdict: Verdict,
    instance: Instance,
    params: Mapping[str, str],
    options: CheckOptions,
    cancel: Cancellation | None,
) -> Verdict:
    """Where a user's grader failed, the baseline's answer tells whose fault that is."""
    from tcsexam_fast._solver import baselines
    from tcsexam_fast._solver.submission import has_baseline

    task = instance._task
    if not (baselines.grader_failed(verdict) and has_baseline(task)):
        return verdict
    limit_s = min(task.time.limit_s, _FIRST_BASELINE_LIMIT_S)
    running = RunOptions(time_limit=limit_s, budget=options.budget, no_sandbox=options.no_sandbox)
    try:
        contents = list(map(bytes, instance._files))
        baseline = baselines.baseline_on(task, contents, params, running, cancel)
    except JudgeError as error:
        baseline = Verdict("judge_failed", reason=str(error))
    return baselines.blamed(verdict, baseline)


TRACK: Track = SolverTrack()
