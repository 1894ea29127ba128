"""Grade Harbor's jobs, or a folder of models' submissions, on a suite, and give the Index."""

import argparse

from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._exam.exam import exam

from ._arguments import add_options, add_run_folder, given
from ._exam import show_exam


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="+", metavar="FOLDER", help="a job of Harbor, or holds MODEL/TASK/ATTEMPT/"
    )
    parser.add_argument("--suite", required=True, metavar="S", help="lite, full, demo or a file")
    parser.add_argument(
        "--protocol",
        choices=("online", "offline"),
        help="how the solvers were developed (default: as the trials show, or the suite's)",
    )
    parser.add_argument(
        "--no-preflight", action="store_true", help="do not try upstream's starters first"
    )
    add_options(parser, CheckOptions, "lean_project")
    add_run_folder(parser)
    add_options(parser, RunOptions)
    parser.epilog = "Here --instances holds TASK/, and --anchors holds TASK/reference.json."


def run(arguments: argparse.Namespace) -> int:
    return show_exam(exam(**given(arguments), progress=True), arguments.json)
