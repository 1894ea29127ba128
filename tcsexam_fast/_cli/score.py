"""Compute the Index from upstream's attempt table and cohort file."""

import argparse

from .._exam.score import score
from .._json import indented
from ._output import Exit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--suite", required=True, metavar="S", help="lite, full, demo or a file")
    parser.add_argument("--attempts", required=True, metavar="CSV")
    parser.add_argument("--cohort", required=True, metavar="JSON")
    parser.add_argument(
        "--root", "--upstream", metavar="DIR", help="a checkout of TCSExam, for its suites"
    )
    parser.add_argument("--output", metavar="FILE", help="default: standard output")


def run(arguments: argparse.Namespace) -> int:
    result = score(
        suite=arguments.suite,
        attempts=arguments.attempts,
        cohort=arguments.cohort,
        root=arguments.root,
        output=arguments.output,
    )
    if arguments.output is None or arguments.json:
        print(indented(result), end="")
    return Exit.ACCEPTED
