"""Build a solver, run it on each instance, check its answers and score them."""

import argparse

from .._solver.grade import grade
from ._arguments import add_budget, add_sandbox, add_task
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
    parser.add_argument("--reference", metavar="FILE", help="the fixed reference of the Index")
    parser.add_argument("--time-limit", type=float, metavar="S", help="seconds an instance")
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="solvers at once (default: all cores)"
    )
    parser.add_argument("--out", metavar="RUN", help="the folder of the run, new or to carry on")
    add_budget(parser)
    add_sandbox(parser)


def run(arguments: argparse.Namespace) -> int:
    grading = grade(
        arguments.task,
        arguments.submission,
        instances=arguments.instances,
        anchors=arguments.anchors,
        reference=arguments.reference,
        time_limit=arguments.time_limit,
        jobs=arguments.jobs,
        out=arguments.out,
        budget=arguments.budget,
        relocate=arguments.relocate,
        no_sandbox=arguments.no_sandbox,
        cgroup=arguments.cgroup,
        progress=True,
    )
    return show_grading(grading, arguments.json)
