"""Build a solver, run it on each instance, check its answers and score them."""

import argparse

from tcsexam_fast._solver.grade import grade

from ._arguments import add_running, add_task, running_options
from ._grading import show_grading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser)
    parser.add_argument(
        "submission",
        metavar="SUBMISSION",
        help="a folder, an executable, a .cpp or .py file, or the word baseline",
    )
    parser.add_argument("--instances", metavar="DIR", help="default: a small generated set")
    parser.add_argument("--anchors", metavar="FILE", help="B and K (default: DIR/reference.json)")
    add_running(parser)


def run(arguments: argparse.Namespace) -> int:
    grading = grade(
        arguments.task,
        arguments.submission,
        instances=arguments.instances,
        anchors=arguments.anchors,
        **running_options(arguments),
    )
    return show_grading(grading, arguments.json)
