"""Score upstream's instance records against a fixed reference."""

import argparse

from tcsexam_fast._exam.solver_score import solver_score

from ._scorers import add_out, show_score


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--task", required=True, metavar="ID")
    parser.add_argument(
        "--records",
        required=True,
        metavar="FILE",
        help="a list, or metric_detail.json or submissions.json",
    )
    parser.add_argument(
        "--reference", default="full", metavar="R", help="a file, or lite or full (the default)"
    )
    parser.add_argument(
        "--upstream", metavar="DIR", help="a checkout of TCSExam, for lite and full"
    )
    add_out(parser)


def run(arguments: argparse.Namespace) -> int:
    result = solver_score(
        task=arguments.task,
        records=arguments.records,
        reference=arguments.reference,
        upstream=arguments.upstream,
        out=arguments.out,
    )
    return show_score(result, arguments)
