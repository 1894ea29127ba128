"""Arguments that several commands take."""

import argparse
from typing import Any


def add_task(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "task", metavar="TASK", nargs="?" if optional else None, help="an id or a task folder"
    )


def add_budget(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        type=float,
        default=1.0,
        metavar="X",
        help="scale the work allowed for checking (default: 1)",
    )


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="default: one for each core")


def add_upstream(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--upstream", metavar="DIR", help="a checkout of TCSExam")
    parser.add_argument("--lean-project", metavar="DIR", help="a built Lake project with Mathlib")


def add_no_sandbox(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-sandbox", action="store_true", help="keep the limits, but trust the submission"
    )


def add_time_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time-limit", type=float, metavar="S", help="seconds an instance")


def add_running(parser: argparse.ArgumentParser) -> None:
    """How solvers are run and scored. `running_options` reads these back."""
    parser.add_argument("--reference", metavar="FILE", help="the fixed reference of the Index")
    add_time_limit(parser)
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="solvers at once (default: all cores)"
    )
    parser.add_argument("--out", metavar="RUN", help="the folder of the run, new or to carry on")
    add_budget(parser)
    add_confinement(parser)
    add_ray(parser)


def add_ray(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="work on this Ray cluster: HOST:PORT, auto"
    )


def add_confinement(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--relocate",
        action="store_true",
        help="on a host without namespaces, build a folder somewhere other than /app",
    )
    add_no_sandbox(parser)
    parser.add_argument(
        "--cgroup", metavar="DIR", help="a cgroup (version 2) of yours, for exact memory limits"
    )


def running_options(arguments: argparse.Namespace) -> dict[str, Any]:
    names = ("reference", "time_limit", "jobs", "out", "budget", "relocate", "no_sandbox", "cgroup")
    return {name: getattr(arguments, name) for name in (*names, "ray")} | {"progress": True}


def add_circuit_pair(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="a circuit, in AIGER, BLIF, BENCH or Verilog")
    parser.add_argument("b", metavar="B", help="the circuit to compare it with")
    parser.add_argument(
        "--match",
        choices=("auto", "position", "name"),
        default="auto",
        help="how ports correspond (default: auto, by name if both files name the same ports)",
    )
