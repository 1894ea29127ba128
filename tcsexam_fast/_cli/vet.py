"""Try a task for the faults that would spoil its scores, before anyone trains on it."""

import argparse

from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._exam.vet import vet

from ._arguments import add_options, add_task, given
from ._output import Exit, print_json, print_table, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser)
    parser.add_argument(
        "--model", metavar="NAME", help="have it restate a Lean statement, and compare the prose"
    )
    add_options(parser, RunOptions, "instances", "time_limit", "relocate")
    add_options(parser, CheckOptions, "upstream", "lean_project", "no_sandbox")


def run(arguments: argparse.Namespace) -> int:
    result = vet(**given(arguments))
    if arguments.json:
        print_json(result)
    else:
        if result.statement:
            print(printable(result.statement))
        if result.restatement:
            print(printable(f"Model-labelled restatement:\n{result.restatement}\n"))
        rows = ((each.subject, each.outcome, each.text) for each in result.findings)
        print_table(("subject", "outcome", "finding"), rows, "<<<")
        print(f"\n{printable(result.task)} {'passes' if result.passed else 'fails'}")
    return Exit.ACCEPTED if result.passed else Exit.REJECTED
