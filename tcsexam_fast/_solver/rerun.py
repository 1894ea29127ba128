"""`rerun`: runs a stored grading's solver once more on one instance, and keeps all that it says."""

from dataclasses import dataclass, replace
from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._base.printable import some
from tcsexam_fast._base.writing import callers_file
from tcsexam_fast._catalogue.track import ExamContext
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._native import Cancellation
from tcsexam_fast._runs.entries import Record
from tcsexam_fast._runs.place import Place
from tcsexam_fast._runs.store import Run, StoredGrading
from tcsexam_fast._verify.answers.task import STDOUT, find_solver_task

from .instances import InstanceSet, instance_digest
from .kept import stored_build, stored_conditions, stored_submission
from .recheck import graded_instances
from .results import Evidence, make_record
from .runner import STDERR, RunJob, RunResult
from .stored import stored_evidence
from .tools import solvers_view, with_toolchain


@dataclass(frozen=True, slots=True)
class Rerun:
    grading: str
    """Which of the run's, as `attempt` takes it."""
    record: Record
    stored: Record
    """What the run has, and keeps."""
    instance_files: tuple[Path, ...]
    build_log: str
    stdout: str
    stderr: str
    files: dict[str, str]
    """Its other answer files, by name. Bytes that are no UTF-8 are spelt out, as in \\xff."""


def rerun(
    run: PathLike,
    instance: str,
    *,
    attempt: str | None = None,
    time_limit: float | None = None,
    out: PathLike | None = None,
    instances: PathLike | None = None,
    images: PathLike | None = None,
    no_sandbox: bool = False,
    cancel: Cancellation | None = None,
) -> Rerun:
    """Repeat one case of a run, with the source, environment, seed and limits that it had.

    Of several gradings that have the instance, `attempt` names one; by default it is the first that
    failed there. The folder `out` gets what the solver wrote, byte for byte.
    The run is not changed.
    """
    options = RunOptions(
        instances=instances, images=images, time_limit=time_limit, no_sandbox=no_sandbox
    )
    with Run(run, "read") as opened, executor_for(options, cancel) as executor:
        stored, record, evidence = _case(opened, instance, attempt)
        task, member, plan = (
            find_solver_task(stored.setup.task),
            evidence.member,
            opened.exam_plan(),
        )
        context = ExamContext(
            executor, plan.suite if plan else None, options, CheckOptions(), Place(opened.folder)
        )
        members = [each.member for each in opened.evidence(stored.id, Evidence)]
        found = InstanceSet(graded_instances(task, opened, stored, context), members, None, [])
        if instance_digest(paths := found.paths(member)) != member.digest:
            raise InputError(f"{paths[0]} is not the instance that the run graded")
        submission = stored_submission(task, opened, stored)
        build = stored_build(task, submission, stored, options, executor, found.files)
        if not no_sandbox:
            view = solvers_view(task, with_toolchain(task, build.layout, submission.language))
            view.require_hidden("instances", found.folder)
            view.require_hidden("run", opened.folder)
        conditions = stored_conditions(stored, executor)
        conditions = replace(conditions, limit_s=time_limit or conditions.limit_s)
        # In a pool it had all the time that was left.
        left_s = record.limit_s if task.time.pool and not time_limit else 0
        job = RunJob(
            build, conditions, member, paths, left_s or conditions.limit_s, keeps_streams=True
        )
        report = executor.run(build)
        result = RunResult(member, report.failure) if report.failure else executor.run(job)
    written = {path.partition("/")[2]: each.unpacked() for path, each in result.answers.items()}
    for name, content in written.items() if out is not None else ():
        with callers_file(Path(out or "", name)) as file:
            file.write_bytes(content)
    texts = {name: content.decode(errors="backslashreplace") for name, content in written.items()}
    streams = {
        stream: "".join(texts.pop(name) for name in list(texts) if Path(name).name == stream)
        for stream in (STDOUT, STDERR)
    }
    return Rerun(
        grading=str(stored.label),
        record=make_record(task, result.verdict, Evidence(member, result.passes), conditions.seed),
        stored=record,
        instance_files=tuple(paths),
        build_log=report.log,
        stdout=streams[STDOUT],
        stderr=streams[STDERR],
        files=texts,
    )


def _case(run: Run, instance: str, attempt: str | None) -> tuple[StoredGrading, Record, Evidence]:
    """`instance` is a key, or the name of its first file. `attempt` is the start of a label."""
    gradings = [each for each in run.gradings() if each.setup.track == "solver"]
    labels = [str(each.label) for each in gradings]
    if attempt is not None:
        exact = [g for g in gradings if attempt in (str(g.label), g.label.attempt)]
        gradings = exact or [g for g in gradings if f"{g.label}/".startswith(f"{attempt}/")]
        if not gradings:
            raise InputError(f"the run has no solver's grading {attempt!r}, only {some(labels)}")
    cases = [(g, *pair) for g in gradings for pair in stored_evidence(run, g)]
    fitting = [case for case in cases if case[1].instance == instance] or [
        case
        for case in cases
        if Path(instance).name in (case[2].member.name, case[2].member.files[0])
    ]
    if not fitting:
        keys = list(dict.fromkeys(record.instance for _, record, _ in cases))
        raise InputError(f"the run has no instance {instance!r}; it has {some(keys) or 'none'}")
    failed = [case for case in fitting if case[1].status != "ok"] or fitting
    if len(failed) > 1 and run.exam_plan():
        named = some([str(each.label) for each, _, _ in failed])
        raise InputError(f"several attempts have {instance}; name one with --attempt: {named}")
    return failed[0]
