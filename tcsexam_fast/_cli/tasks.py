"""List the tasks, or show one with its formats and limits."""

import argparse

from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._catalogue.find import tasks

from ._arguments import add_options, add_task
from ._output import Exit, print_json, print_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser, optional=True)
    parser.add_argument(
        "--upstream", metavar="DIR", help="a checkout of TCSExam, for its Lean tasks"
    )
    add_options(parser, RunOptions, "time_limit")


def run(arguments: argparse.Namespace) -> int:
    found = tasks(arguments.task, upstream=arguments.upstream, time_limit=arguments.time_limit)
    if arguments.json:
        print_json(found)
    elif isinstance(found, tuple):
        listed = sorted(found, key=lambda task: task.track)
        rows = [(task.id, task.track, task.title) for task in listed]
        print_table(("task", "track", "title"), rows, "<<<")
    else:
        print(found.statement, end="")
    return Exit.ACCEPTED
