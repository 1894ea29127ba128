"""Measure each verifier's speed on this machine."""

import argparse

from tcsexam_fast._base.options import CheckOptions
from tcsexam_fast._bench.results import Throughput

from ._arguments import add_options
from ._output import Exit, print_json, print_table, printable

_HEADER = ("verifier", "group", "input kB", "checks/s", "MB/s", "gain", "per thread", "of ceiling")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        metavar="NAME",
        nargs="*",
        help="a solver task, a family, or a group: solver, construction, circuit, sandbox, proof "
        "(default: all)",
    )
    add_options(parser, CheckOptions, "threads")
    parser.add_argument(
        "--seconds",
        type=float,
        default=0.3,
        metavar="S",
        help="for each measurement (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> int:
    from tcsexam_fast._bench.bench import bench

    result = bench(
        arguments.names, threads=arguments.threads, seconds=arguments.seconds, progress=True
    )
    if arguments.json:
        print_json(result)
        return Exit.ACCEPTED
    kernels = "AVX2" if result.avx2 else "portable"
    print(f"{result.processor}, {kernels} kernels; gains are on {result.threads} thread(s)\n")
    print_table(_HEADER, map(_cells, result.verifiers), "<<>>>>><")
    for each in result.verifiers:
        if each.problem:
            print(f"{each.name} was not measured: {printable(each.problem)}")
    print()
    rows = [(each.name, _figure(each.rate), each.unit, each.job) for each in result.ceilings]
    print_table(("ceiling", "rate", "unit", "bare job, on one thread"), rows, "<><<")
    return Exit.ACCEPTED


def _cells(row: Throughput) -> list[str]:
    kilobytes = row.input_bytes and row.input_bytes / 1e3
    figures = (kilobytes, row.checks_per_s, row.mb_per_s, row.gain, row.gain_per_thread)
    share = "" if row.share_of_ceiling is None else f"{row.share_of_ceiling:4.0%} {row.ceiling}"
    return [row.name, row.group, *map(_figure, figures), "not measured" if row.problem else share]


def _figure(number: float | None) -> str:
    if number is None:
        return "-"
    if number >= 1e9:
        return f"{number:.2e}"
    return f"{number:,.0f}" if number >= 100 else f"{number:.2f}"
