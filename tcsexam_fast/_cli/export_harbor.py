"""Write a task as a folder that Harbor can run."""

import argparse

from tcsexam_fast._adapters.harbor.export import export_harbor
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._tracks.solver.harbor_sets import HIDDEN_COUNT

from ._arguments import add_options, add_task
from ._output import Exit, print_json, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser)
    parser.add_argument("--out", metavar="DIR", required=True, help="a new or empty folder")
    parser.add_argument("--instances", metavar="DIR", help="the hidden set (default: generated)")
    parser.add_argument("--anchors", metavar="FILE", help="B and K (default: DIR/reference.json)")
    parser.add_argument("--public", metavar="DIR", help="the public set (default: generated)")
    parser.add_argument(
        "--count", type=int, metavar="N", help=f"hidden instances to make (default: {HIDDEN_COUNT})"
    )
    parser.add_argument("--seed", metavar="S", help="their seed (default: a random one)")
    parser.add_argument("--size", type=int, metavar="N", help="the size of generated instances")
    add_options(parser, RunOptions, "time_limit")
    parser.add_argument(
        "--lean-project", metavar="DIR", help="a built Lake project with Mathlib, in the image"
    )
    parser.add_argument(
        "--image", metavar="NAME", help="the base image (default: tcsexam-fast, tcsexam-fast-lean)"
    )


def run(arguments: argparse.Namespace) -> int:
    names = ("out", "instances", "anchors", "public", "count", "seed", "size", "time_limit")
    options = {name: getattr(arguments, name) for name in (*names, "lean_project", "image")}
    folder = export_harbor(arguments.task, **options)
    if arguments.json:
        print_json({"folder": folder})
    else:
        print(f"wrote {printable(folder)}")
    return Exit.ACCEPTED
