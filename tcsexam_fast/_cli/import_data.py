"""Take upstream's hidden and public instance sets out of its saved images."""

import argparse

from tcsexam_fast._base.printable import number, some
from tcsexam_fast._solver.import_data import import_data

from ._arguments import given
from ._output import Exit, print_json, print_table, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--upstream", required=True, metavar="DIR", help="a checkout of TCSExam")
    add("--images", required=True, metavar="DIR", help="the saved images")
    add("--out", required=True, metavar="DIR", help="gets a folder for each task's hidden set")
    add("--public", metavar="DIR", help="the same for the public sets (default: OUT/public)")
    add("--suite", metavar="S", help="exactly its tasks (default: each that has an image)")


def run(arguments: argparse.Namespace) -> int:
    result = import_data(**given(arguments), progress=True)
    if arguments.json:
        print_json(result)
        return Exit.ACCEPTED
    rows = ((s.task, str(s.hidden), number(s.public), some(s.images)) for s in result.sets)
    print_table(("task", "hidden", "public", "from"), rows, "<>><")
    for warning in result.warnings:
        print(printable(f"warning: {warning}"))
    if result.without_image:
        print(f"without an image: {some(result.without_image)}")
    print(printable(f"hidden sets: {result.hidden}\npublic sets: {result.public}"))
    return Exit.ACCEPTED
