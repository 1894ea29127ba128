"""Arguments that several commands take."""

import argparse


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


def add_sandbox(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--relocate",
        action="store_true",
        help="on a host without namespaces, build a folder somewhere other than /app",
    )
    parser.add_argument(
        "--no-sandbox", action="store_true", help="keep the limits, but trust the submission"
    )
    parser.add_argument(
        "--cgroup", metavar="DIR", help="a cgroup (version 2) of yours, for exact memory limits"
    )


def add_circuit_pair(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="a combinational circuit, in AIGER or BLIF")
    parser.add_argument("b", metavar="B", help="the circuit to compare it with")
    parser.add_argument(
        "--match",
        choices=("position", "name"),
        default="position",
        help="how ports correspond (default: position)",
    )
