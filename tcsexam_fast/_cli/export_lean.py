"""Turn a witness into a Lean submission for upstream's construction task."""

import argparse
import sys

from tcsexam_fast._verify.lean.export import export_lean

from ._arguments import add_task
from ._output import Exit, print_json
from ._verdicts import print_verdict, shown_fields


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser)
    parser.add_argument("witness", metavar="WITNESS", help="a file with one object")
    parser.add_argument("--upstream", metavar="DIR", required=True, help="a checkout of TCSExam")
    parser.add_argument("--out", metavar="FILE", help="default: standard output")


def run(arguments: argparse.Namespace) -> int:
    export = export_lean(
        arguments.task, arguments.witness, upstream=arguments.upstream, out=arguments.out
    )
    if export.text is None or arguments.out is not None:
        return print_verdict(export.verdict, as_json=arguments.json)
    if arguments.json:
        print_json(shown_fields(export.verdict) | {"text": export.text})
    else:
        sys.stdout.buffer.write(export.text.encode())
    return Exit.ACCEPTED
