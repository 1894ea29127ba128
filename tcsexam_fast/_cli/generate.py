"""Make an instance set from a seed."""

import argparse
from pathlib import Path
from typing import get_args

from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._solver.anchors import read_entries
from tcsexam_fast._solver.generate import EARLIER_K, generate
from tcsexam_fast._solver.generating import REFERENCE_FILE
from tcsexam_fast._verify.answers.task import Difficulty, find_solver_task

from ._arguments import add_options, add_task, given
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
    parser.add_argument("--improve-with", metavar="SOLVER", help="raise K with its answers")
    add_options(parser, RunOptions, "time_limit", "python", "jobs", "relocate", "no_sandbox")


def run(arguments: argparse.Namespace) -> int:
    paths = generate(**given(arguments), progress=True)
    result: dict[str, object] = {"instances": paths}
    lines = [f"wrote {len(paths)} instance(s) to {printable(arguments.out)}"]
    if arguments.improve_with:
        entries = read_entries(
            find_solver_task(arguments.task), Path(arguments.out, REFERENCE_FILE)
        )
        result["improved"] = improved = [key for key in entries if EARLIER_K in entries[key]]
        proven = sum("K" in each and "K_is_optimal" not in each for each in entries.values())
        lines.append(f"the solver raised K on {len(improved)}; K is the optimum on {proven}")
    if arguments.json:
        print_json(result)
    else:
        print(*lines, sep="\n")
    return Exit.ACCEPTED
