"""Make an instance set from a seed."""

import argparse
from typing import get_args

from tcsexam_fast._solver.generate import generate
from tcsexam_fast._verify.answers.task import Difficulty

from ._arguments import add_task
from ._output import Exit, print_json, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser)
    parser.add_argument("--count", type=int, required=True, metavar="N")
    parser.add_argument(
        "--seed", required=True, metavar="S", help="any text; long and secret for a hidden set"
    )
    parser.add_argument("--size", type=int, metavar="N", help="`tasks TASK` says what it counts")
    parser.add_argument(
        "--difficulty", choices=get_args(Difficulty), default="hard", help="by default hard"
    )
    parser.add_argument("--out", required=True, metavar="DIR", help="a new or empty folder")


def run(arguments: argparse.Namespace) -> int:
    paths = generate(
        arguments.task,
        count=arguments.count,
        seed=arguments.seed,
        size=arguments.size,
        difficulty=arguments.difficulty,
        out=arguments.out,
    )
    if arguments.json:
        print_json({"instances": paths})
    else:
        print(f"wrote {len(paths)} instance(s) to {printable(arguments.out)}")
    return Exit.ACCEPTED
