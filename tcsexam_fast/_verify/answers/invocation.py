"""Turns a task's templates into the command line, environment and deadlines of one run."""

from dataclasses import dataclass
from pathlib import PurePath

from .task import STDOUT, Pass, SolverTask

TIME_LIMIT_VARIABLE = "TCSEXAM_TIME_LIMIT"


@dataclass(frozen=True, slots=True)
class Invocation:
    arguments: list[str]
    environment: dict[str, str]
    answer_files: list[str]
    """The names, in the output folder, of the answer and then of its attachments."""


def invocation(
    task: SolverTask,
    name: str,
    one_pass: Pass,
    limit_s: float,
    input_folder: PurePath,
    output_folder: PurePath,
) -> Invocation:
    """The folders are given as the solver sees them."""
    rules = task.run
    outputs = answer_files(task, name, one_pass.label)
    files = [f"{input_folder}/{pattern.format(name=name)}" for pattern in task.instance.files]
    values = {
        "name": name,
        "label": one_pass.label,
        "instance": files[0],
        "files": files,
        "input": input_folder,
        "answer": f"{output_folder}/{outputs[0]}",
        "output": output_folder,
        "limit": f"{limit_s:.3f}",
        "whole_limit": max(1, int(limit_s)),
    }
    environment = {key: value.format_map(values) for key, value in rules.environment.items()}
    environment[TIME_LIMIT_VARIABLE] = f"{limit_s:.3f}"
    arguments = [argument.format_map(values) for argument in rules.arguments]
    return Invocation(arguments, environment, outputs)


def answer_files(task: SolverTask, name: str, label: str) -> list[str]:
    patterns = (task.run.answer, *task.run.attachments)
    return [pattern.format(name=name, label=label) for pattern in patterns]


def answers_on_stdout(task: SolverTask) -> bool:
    return task.run.answer == STDOUT


def deadlines(task: SolverTask, limit_s: float) -> tuple[float | None, float]:
    """When SIGTERM comes, if at all, and when SIGKILL. Both margins scale with the limit."""
    rules = task.time
    if rules.term_after_s is None:
        return None, limit_s
    scale = limit_s / rules.limit_s
    term_s = limit_s + rules.term_after_s * scale
    return term_s, term_s + rules.grace_s * scale
