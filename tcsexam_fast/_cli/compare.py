"""Run solvers in turn on the same instances, and say whether one is better beyond noise."""

import argparse
from typing import get_args

from tcsexam_fast._solver.compare import Comparison, Pair, compare
from tcsexam_fast._verify.answers.task import Difficulty

from ._arguments import add_series, add_task, given
from ._grading import has_scores, print_curve, score_text
from ._output import Exit, print_json, print_table, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_task(parser)
    add = parser.add_argument
    add("solvers", nargs="+", metavar="SOLVER", help="as `grade` takes it, or a run of `grade`")
    add("--count", type=int, metavar="N", help="generate so many instances (default: 12)")
    add("--seed", metavar="S", help="from this seed (default: the public one)")
    add("--size", type=int, metavar="N", help="of this size")
    add("--difficulty", choices=get_args(Difficulty), help="by default hard")
    add("--out", metavar="DIR", help="store the runs there, or resume them")
    add_series(parser)


def run(arguments: argparse.Namespace) -> int:
    result = compare(**given(arguments), progress=True)
    if arguments.json:
        print_json(result)
    else:
        _print(result)
    return Exit.ACCEPTED if all(map(has_scores, result.gradings.values())) else Exit.NO_VERDICT


def _print(result: Comparison) -> None:
    rows = (
        (
            name,
            f"{sum(record.status == 'ok' for record in each.records)} of {len(each.records)}",
            score_text(each, "baseline_score"),
            score_text(each, "reward"),
            next((r.reason for r in each.records if r.status != "ok"), ""),
        )
        for name, each in result.gradings.items()
    )
    print_table(("solver", "ok", "baseline_score", "reward", "first failure"), rows, "<>>><")
    for name, each in result.gradings.items():
        if each.curve:
            print(f"\n{printable(name)}")
            print_curve(each.curve)
    if result.pairs:
        print()
        header = (
            "first",
            "second",
            "wins",
            "ties",
            "losses",
            "difference",
            "95% interval",
            "winner",
        )
        print_table(header, map(_row, result.pairs), "<<>>>>><")
    print()
    for note in result.notes:
        print(f"note: {printable(note)}")
    why = "none, since the lead is within noise" if result.pairs else "none"
    print(f"winner: {printable(result.winner or why)}")


def _row(pair: Pair) -> tuple[str, ...]:
    return (
        pair.first,
        pair.second,
        *map(str, (pair.wins, pair.ties, pair.losses)),
        f"{pair.difference:+.3g}",
        " to ".join(f"{end:+.3g}" for end in pair.interval or ()) or "-",
        pair.winner or "-",
    )
