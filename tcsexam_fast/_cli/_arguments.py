"""Arguments that several commands take."""

import argparse
from typing import Any

from tcsexam_fast._base.options import Options, RunOptions, fields_of


def add_task(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "task", metavar="TASK", nargs="?" if optional else None, help="an id or a task folder"
    )


def add_options(parser: argparse.ArgumentParser, kind: type[Options], *names: str) -> None:
    """A flag for each of the options, or for the named ones. `given` reads them back."""
    for field in fields_of(kind):
        if names and field.name not in names:
            continue
        flag, (metavar, text) = f"--{field.name.replace('_', '-')}", field.help
        if metavar is None:
            parser.add_argument(flag, action="store_true", help=text)
        elif field.default == ():
            parser.add_argument(flag, action="append", metavar=metavar, help=text)
        else:
            kind_of_value = field.number_type or str
            parser.add_argument(
                flag, type=kind_of_value, default=field.default, metavar=metavar, help=text
            )


def add_series(parser: argparse.ArgumentParser) -> None:
    """The options of running solvers, with repeats and a list of time limits."""
    names = (field.name for field in fields_of(RunOptions) if field.name != "time_limit")
    add_options(parser, RunOptions, *names)
    parser.add_argument(
        "--time-limit", type=seconds, metavar="S", help="seconds an instance; or a list, as 1,4,16"
    )
    parser.add_argument(
        "--repeats", type=int, default=1, metavar="N", help="run each instance with N seeds"
    )


def seconds(text: str) -> list[float]:
    return [float(word) for word in text.split(",")]


def add_run_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="RUN", help="the folder of the run, new or to resume")


def given(arguments: argparse.Namespace, *own: str) -> dict[str, Any]:
    """The arguments as keywords of the command's function, without the command line's `own`."""
    return {k: v for k, v in vars(arguments).items() if k not in ("json", "run", *own)}


def add_circuit_pair(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="a circuit, in AIGER, BLIF, BENCH or Verilog")
    parser.add_argument("b", metavar="B", help="the circuit to compare it with")
    parser.add_argument(
        "--match",
        choices=("auto", "position", "name"),
        default="auto",
        help="how ports correspond (default: auto, by name if both files name the same ports)",
    )
