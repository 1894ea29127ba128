"""Grade a run's stored answers again, without running any solver."""

import argparse

from tcsexam_fast._exam.recheck import recheck
from tcsexam_fast._exam.results import Exam

from ._arguments import add_budget, add_no_sandbox, add_upstream
from ._exam import show_exam
from ._grading import show_grading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="RUN")
    parser.add_argument("--instances", metavar="DIR", help="where they are now, if they have moved")
    add_upstream(parser)
    add_budget(parser)
    add_no_sandbox(parser)


def run(arguments: argparse.Namespace) -> int:
    result = recheck(
        arguments.folder,
        instances=arguments.instances,
        upstream=arguments.upstream,
        lean_project=arguments.lean_project,
        budget=arguments.budget,
        no_sandbox=arguments.no_sandbox,
    )
    if isinstance(result, Exam):
        return show_exam(result, arguments.json)
    return show_grading(result, arguments.json)
