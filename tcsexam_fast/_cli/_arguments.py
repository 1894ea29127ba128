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
