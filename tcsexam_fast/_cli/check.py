"""Grade an answer, a file of witnesses, a Lean file, or a batch."""

import argparse
import os
import sys
from collections.abc import Iterator
from operator import length_hint
from typing import Any

from tcsexam_fast._base import json
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import needs_decoding, read_string
from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.track import Request, track_of
from tcsexam_fast._native import keep_freed_memory
from tcsexam_fast._verify.check import BAD_REQUEST

from ._arguments import add_options, add_task
from ._collector import collector_paused
from ._output import Exit
from ._verdicts import print_verdicts, shown_fields

_MAX_LINES_A_WRITE = 64


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser, optional=True)
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="the instance and then the answer, a witness, or a Lean file",
    )
    parser.add_argument(
        "--param", action="append", default=[], metavar="K=V", help="a parameter of the task"
    )
    parser.add_argument(
        "--batch",
        metavar="FILE",
        help="JSON lines with task, instance, answer, params and id; - is standard input",
    )
    parser.add_argument("--plot", metavar="FILE.svg", help="draw a construction and its culprit")
    add_options(parser, CheckOptions)
    add_options(parser, RunOptions, "ray")


def run(arguments: argparse.Namespace) -> int:
    if arguments.batch is not None:
        return _run_batch(arguments)
    if arguments.ray is not None:
        raise InputError("--ray goes with --batch; a single check is made here")
    return _run_single(arguments)


@collector_paused()
def _run_single(arguments: argparse.Namespace) -> int:
    if not arguments.files:
        raise InputError("give a task and its files, or --batch FILE")
    first, *others = arguments.files
    options, params = CheckOptions(**_keywords(arguments)), _params(arguments.param)
    request = Request(tuple(others), first) if others else Request(first)
    task = find_task(arguments.task, arguments.upstream)
    # Else NumPy's import starts a thread on each core, for algebra that no grader uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    request = request._replace(params=params, plot=arguments.plot)
    verdicts = track_of(task).check_each(task, request, options, None)
    return print_verdicts(verdicts, as_json=arguments.json)


def _run_batch(arguments: argparse.Namespace) -> int:
    from tcsexam_fast._verify.batch import check_batch

    if arguments.task or arguments.param:
        raise InputError("with --batch, each line names its own task, files and params")
    if arguments.plot:
        raise InputError("--plot draws one witness, and does not go with --batch")
    keep_freed_memory()
    from_stdin = arguments.batch == "-"
    lines = _stdin_lines() if from_stdin else read_string(arguments.batch, "batch").split("\n")
    faults = set()
    verdicts = check_batch(lines, ray=arguments.ray, **_keywords(arguments))
    unwritten = []
    for echoed, verdict in verdicts:
        unwritten.append(json.line({"id": echoed} | shown_fields(verdict)) + "\n")
        # Verdicts that are ready together are written together, since each write gives up the GIL.
        if not length_hint(verdicts) or len(unwritten) >= _MAX_LINES_A_WRITE:
            print(end="".join(unwritten), flush=True)
            unwritten.clear()
        if verdict.status == "judge_failed":
            faults.add(
                Exit.BAD_INPUT if verdict.reason.startswith(BAD_REQUEST) else Exit.NO_VERDICT
            )
    return min(faults, default=Exit.ACCEPTED)


def _keywords(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in CheckOptions.__struct_fields__}


def _stdin_lines() -> Iterator[bytes | str]:
    # A reader of our own: a thread still blocked on sys.stdin would abort the interpreter's exit.
    with open(os.dup(sys.stdin.fileno()), "rb") as stream:
        if needs_decoding(stream.peek()):  # A saved file, so nobody waits for an answer.
            yield from read_string(stream.read(), "batch").split("\n")
        for line in stream:
            yield from line.splitlines()


def _params(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"--param takes NAME=VALUE, not {pair!r}")
    return {name.strip(): value.strip() for name, value in (pair.split("=", 1) for pair in pairs)}
