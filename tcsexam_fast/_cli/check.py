"""Grade one answer, or a batch of them."""

import argparse
import os
import sys
from collections.abc import Iterator
from typing import Any

from .._check import check
from .._errors import InputError
from .._files import read_string
from .._verdict import Verdict
from ._arguments import add_budget, add_task, add_threads
from ._output import Exit, json_fields, print_json, printable

_ALWAYS_SHOWN = ("status", "value", "reason")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser, optional=True)
    parser.add_argument("files", nargs="*", metavar="FILE", help="the instance, then the answer")
    parser.add_argument(
        "--param", action="append", default=[], metavar="K=V", help="a parameter of the task"
    )
    parser.add_argument(
        "--batch",
        metavar="FILE",
        help="JSON lines with task, instance, answer, params and id; - is standard input",
    )
    add_budget(parser)
    add_threads(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.batch is not None:
        return _run_batch(arguments)
    if not arguments.files:
        raise InputError("give a task and its files, or --batch FILE")
    first, *others = arguments.files
    verdict = check(
        arguments.task,
        first,
        tuple(others) or None,
        params=_params(arguments.param),
        budget=arguments.budget,
        threads=arguments.threads,
    )
    if arguments.json:
        print_json(_shown_fields(verdict))
    else:
        print(_sentence(verdict))
    return _exit_status(verdict)


def _run_batch(arguments: argparse.Namespace) -> int:
    from .._batch import BAD_REQUEST, check_batch

    if arguments.task or arguments.param:
        raise InputError("with --batch, each line names its own task, files and params")
    from_stdin = arguments.batch == "-"
    lines = _stdin_lines() if from_stdin else read_string(arguments.batch, "batch").split("\n")
    faults = set()
    for echoed, verdict in check_batch(lines, budget=arguments.budget, threads=arguments.threads):
        print_json({"id": echoed} | _shown_fields(verdict))
        if verdict.status == "judge_failed":
            faults.add(
                Exit.BAD_INPUT if verdict.reason.startswith(BAD_REQUEST) else Exit.NO_VERDICT
            )
    return min(faults, default=Exit.ACCEPTED)


def _stdin_lines() -> Iterator[bytes]:
    # A reader of our own: a thread still blocked on sys.stdin would abort the interpreter's exit.
    with open(os.dup(sys.stdin.fileno()), "rb") as stream:
        yield from stream


def _params(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"--param takes NAME=VALUE, not {pair!r}")
    return {name.strip(): value.strip() for name, value in (pair.split("=", 1) for pair in pairs)}


def _shown_fields(verdict: Verdict) -> dict[str, Any]:
    fields = json_fields(verdict).items()
    return {name: value for name, value in fields if value is not None or name in _ALWAYS_SHOWN}


def _sentence(verdict: Verdict) -> str:
    fields = _shown_fields(verdict)
    status, reason = fields.pop("status"), fields.pop("reason")
    parts = [f"{name} {value}" for name, value in fields.items() if value is not None]
    return printable(f"{status}: {'; '.join([*parts, reason] if reason else parts)}")


def _exit_status(verdict: Verdict) -> Exit:
    if verdict.status in ("undecided", "judge_failed"):
        return Exit.NO_VERDICT
    return Exit.ACCEPTED if verdict.ok else Exit.REJECTED
