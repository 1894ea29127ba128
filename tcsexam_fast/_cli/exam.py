"""Grade a folder of submissions from several models on a suite, and give the Index."""

import argparse

from tcsexam_fast._exam.exam import exam

from ._arguments import add_running, add_upstream, running_options
from ._exam import show_exam


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="holds MODEL/TASK/ATTEMPT/")
    parser.add_argument("--suite", required=True, metavar="S", help="lite, full, demo or a file")
    parser.add_argument("--instances", metavar="ROOT", help="holds TASK/ (default: generated sets)")
    parser.add_argument("--anchors", metavar="ROOT", help="holds TASK/reference.json with B and K")
    parser.add_argument(
        "--protocol",
        choices=("online", "offline"),
        help="how the solvers were developed (default: the suite's)",
    )
    add_upstream(parser)
    add_running(parser)


def run(arguments: argparse.Namespace) -> int:
    result = exam(
        arguments.folder,
        suite=arguments.suite,
        instances=arguments.instances,
        anchors=arguments.anchors,
        protocol=arguments.protocol,
        upstream=arguments.upstream,
        lean_project=arguments.lean_project,
        **running_options(arguments),
    )
    return show_exam(result, arguments.json)
