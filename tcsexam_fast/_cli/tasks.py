"""List the tasks, or show one with its formats and limits."""

import argparse

from .._catalogue import tasks
from ._arguments import add_task, add_time_limit
from ._output import Exit, print_json, print_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser, optional=True)
    add_time_limit(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.json:
        print_json(tasks(arguments.task, time_limit=arguments.time_limit))
    elif arguments.task is None:
        listed = sorted(tasks(), key=lambda task: task.track)
        rows = [(task.id, task.track, task.title) for task in listed]
        print_table(("task", "track", "title"), rows, "<<<")
    else:
        print(tasks(arguments.task, time_limit=arguments.time_limit).statement, end="")
    return Exit.ACCEPTED
