"""Build a solver, run it on each instance, check its answers and score them."""

import argparse

from tcsexam_fast._solver.grade import grade

from ._arguments import add_run_folder, add_series, add_task, given
from ._grading import show_grading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser)
    parser.add_argument(
        "submission",
        metavar="SUBMISSION",
        help="a folder, an executable, a source file, or the word baseline",
    )
    add_run_folder(parser)
    add_series(parser)


def run(arguments: argparse.Namespace) -> int:
    return show_grading(grade(**given(arguments), progress=True), arguments.json)
