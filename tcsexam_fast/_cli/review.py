"""List the attempts of an exam that await a decision, or record one."""

import argparse

from tcsexam_fast._exam.review import review

from ._arguments import given
from ._output import Exit, print_json
from ._review import print_review


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="RUN")
    add("attempt", nargs="?", metavar="MODEL/TASK/ATTEMPT")
    add("--confirm", action="store_true", help="its score stands")
    add("--void", action="store_true", help="it scores 0")
    add("--exclude", action="store_true", help="it does not count, and a later one may replace it")
    add("--why", metavar="TEXT")
    add("--by", metavar="NAME", help="who decides (default: the user's name)")


def run(arguments: argparse.Namespace) -> int:
    result = review(arguments.folder, **given(arguments, "folder"))
    if arguments.json:
        print_json(result)
    else:
        print_review(result)
    return Exit.ACCEPTED
