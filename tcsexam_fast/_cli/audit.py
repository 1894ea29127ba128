"""Look for stored answers in an exam's solvers, and write a folder for each flagged attempt."""

import argparse

from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._exam.audit import audit

from ._arguments import add_options, given
from ._output import Exit, print_json, printable
from ._review import print_review


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="RUN")
    add("--out", metavar="DIR", help="default: RUN/audit")
    add("--model", metavar="NAME", help="have this model read each folder and propose a decision")
    add("--relabelled", type=int, default=2, metavar="N", help="instances a solver (default: 2)")
    add("--instances", metavar="DIR", help="where they are now, if they have moved")
    add_options(parser, RunOptions, "images")
    add_options(parser, CheckOptions, "upstream", "lean_project", "no_sandbox")


def run(arguments: argparse.Namespace) -> int:
    result = audit(arguments.folder, **given(arguments, "folder"), progress=True)
    if arguments.json:
        print_json(result)
    else:
        print_review(result.review)
        for folder in result.folders.values():
            print(printable(f"folder: {folder}"))
        for attempt, faults in result.faults.items():
            print(printable(f"not audited in full: {attempt}: {'; '.join(faults)}"))
    return Exit.NO_VERDICT if result.faults else Exit.ACCEPTED
