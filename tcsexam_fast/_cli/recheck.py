"""Grade a run's stored answers again, without running any solver."""

import argparse

from tcsexam_fast._base.options import CheckOptions
from tcsexam_fast._exam.recheck import recheck
from tcsexam_fast._exam.results import Exam

from ._arguments import add_options, given
from ._exam import show_exam
from ._grading import show_grading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="RUN")
    parser.add_argument("--instances", metavar="DIR", help="where they are now, if they have moved")
    add_options(parser, CheckOptions, "upstream", "lean_project", "budget", "no_sandbox")


def run(arguments: argparse.Namespace) -> int:
    result = recheck(arguments.folder, **given(arguments, "folder"))
    if isinstance(result, Exam):
        return show_exam(result, arguments.json)
    return show_grading(result, arguments.json)
