"""Compute the Index from upstream's attempt table and cohort file."""

import argparse

from tcsexam_fast._exam.score import score

from ._scorers import add_out, show_score


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--suite", required=True, metavar="S", help="lite, full, demo or a file")
    parser.add_argument("--attempts", required=True, metavar="CSV")
    parser.add_argument("--cohort", required=True, metavar="JSON")
    parser.add_argument(
        "--upstream", "--root", metavar="DIR", help="a checkout of TCSExam, for its suites"
    )
    add_out(parser)


def run(arguments: argparse.Namespace) -> int:
    result = score(
        suite=arguments.suite,
        attempts=arguments.attempts,
        cohort=arguments.cohort,
        upstream=arguments.upstream,
        out=arguments.out,
    )
    return show_score(result, arguments)
