"""Make a fixed reference, and B and K, from stored runs."""

import argparse

from tcsexam_fast._exam.calibrate import calibrate

from ._output import Exit, print_json, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN")
    parser.add_argument("--out", required=True, metavar="DIR")
    parser.add_argument("--name", default="calibrated", help="the start of the reference's id")


def run(arguments: argparse.Namespace) -> int:
    result = calibrate(arguments.runs, out=arguments.out, name=arguments.name)
    if arguments.json:
        print_json(result)
        return Exit.ACCEPTED
    print(printable(f"fixed reference {result.reference_id}: {result.reference}"))
    for task, path in result.anchors.items():
        unscored = result.unscored[task]
        remark = (
            f" ({len(unscored)} instance(s) have too few values to be scored)" if unscored else ""
        )
        print(printable(f"B and K of {task}: {path}{remark}"))
    return Exit.ACCEPTED
