"""Decide whether two circuits are equivalent."""

import argparse

from tcsexam_fast._base.options import CheckOptions
from tcsexam_fast._verify.circuits.check import cec
from tcsexam_fast._verify.circuits.result import CecResult

from ._arguments import add_circuit_pair, add_options
from ._output import Exit, json_fields, print_json, print_table, printable

_EXITS = {"equivalent": Exit.ACCEPTED, "different": Exit.REJECTED, "undecided": Exit.NO_VERDICT}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_circuit_pair(parser)
    parser.add_argument("--proof", metavar="DIR", help="write a certificate of equivalence there")
    parser.add_argument("--lrat-only", action="store_true", help="accept no certificate in parts")
    parser.add_argument("--timeout", type=float, metavar="S", help="give up after so many seconds")
    parser.add_argument("--memory-mb", type=float, metavar="MB", help="give up at so much memory")
    parser.add_argument("--statistics", action="store_true", help="show where the time went")
    add_options(parser, CheckOptions, "budget", "threads")


def run(arguments: argparse.Namespace) -> int:
    result = cec(
        arguments.a,
        arguments.b,
        threads=arguments.threads,
        timeout=arguments.timeout,
        proof=arguments.proof,
        lrat_only=arguments.lrat_only,
        budget=arguments.budget,
        match=arguments.match,
        memory_mb=arguments.memory_mb,
    )
    if arguments.json:
        print_json(result)
    else:
        _print_verdict(result, arguments.proof)
        if arguments.statistics:
            _print_statistics(result)
    return _EXITS[result.status]


def _print_verdict(result: CecResult, proof: str | None) -> None:
    print(printable(f"{result.status}: {result.reason} (ports matched by {result.match})"))
    print(printable(f"compared: {result.compared}"))
    if result.counterexample is not None:
        print(f"counterexample, input 0 first: {result.counterexample}")
        if result.input_names:
            names = (name or f"input{port}" for port, name in enumerate(result.input_names))
            values = map("{}={}".format, names, result.counterexample)
            print(printable(f"counterexample by name: {' '.join(values)}"))
    if result.equivalent and proof is not None:
        print(printable(f"certificate: {proof}" + " (in parts)" * (result.certificate == "parts")))


def _print_statistics(result: CecResult) -> None:
    fields = json_fields(result.statistics)
    del fields["provers"]
    print_table(("statistic", "value"), [(name, _cell(fields[name])) for name in fields], "<>")
    rows = [
        (each.name, *map(_cell, (each.turns, each.work, each.gates_removed, each.seconds)))
        for each in result.statistics.provers
    ]
    if rows:
        print()
        print_table(("prover", "turns", "work", "gates_removed", "seconds"), rows, "<>>>>")


def _cell(value: float) -> str:
    return f"{value:.3f}" if isinstance(value, float) else f"{value:,}"
