"""What `score` and `solver-score` share. They also take the flags of upstream's commands."""

import argparse

from tcsexam_fast._base.json import indented

from ._output import Exit


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", "--output", metavar="FILE", help="default: standard output")


def show_score(result: object, arguments: argparse.Namespace) -> Exit:
    if arguments.out is None or arguments.json:
        print(indented(result), end="")
    return Exit.ACCEPTED
