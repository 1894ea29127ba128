"""Build a solver, run it on each instance, check its answers and score them."""

import argparse

from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._solver.grade import grade

from ._arguments import add_options, add_run_folder, add_task, given
from ._grading import show_grading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser)
    parser.add_argument(
        "submission",
        metavar="SUBMISSION",
        help="a folder, an executable, a .cpp or .py file, or the word baseline",
    )
    add_run_folder(parser)
    add_options(parser, RunOptions)


def run(arguments: argparse.Namespace) -> int:
    return show_grading(grade(**given(arguments), progress=True), arguments.json)
