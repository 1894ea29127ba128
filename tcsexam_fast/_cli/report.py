"""Write one HTML page on stored runs, with CSV and JSON exports beside it."""

import argparse

from tcsexam_fast._base.printable import fixed, some
from tcsexam_fast._report.results import METRIC_TITLES, Leaderboard, Report

from ._output import Exit, print_json, print_table, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="a run of `exam` or `grade`")
    parser.add_argument(
        "--out", default="report.html", metavar="FILE", help="the page (default: report.html)"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="of the bootstrap (default: 0)"
    )
    parser.add_argument(
        "--upstream", metavar="DIR", help="a checkout with published results (default: the exam's)"
    )


def run(arguments: argparse.Namespace) -> int:
    from tcsexam_fast._report.report import report

    result = report(
        arguments.runs, out=arguments.out, seed=arguments.seed, upstream=arguments.upstream
    )
    if arguments.json:
        print_json(result)
    else:
        _print_report(result)
    return Exit.ACCEPTED


def _print_report(result: Report) -> None:
    for leaderboard in result.leaderboards:
        _print_leaderboard(leaderboard)
    for row in (row for each in result.publications for row in each.rows):
        verdict = "comparable" if row.is_comparable else "not comparable"
        causes = f": {some(row.reasons)}" if row.reasons else ""
        _print_line(f"{row.name} is {verdict} with the published models{causes}")
    for each in result.comparisons:
        _print_line(
            f"{each.first} and {each.second} agree on {each.agreeing_pairs} of {each.pairs} "
            f"pairs; Spearman correlation {fixed(each.spearman, 2)}"
        )
    for note in result.notes:
        _print_line(f"note: {note}")
    _print_line(f"exports: {', '.join(path.name for path in result.exports)}")
    _print_line(f"report: {result.page}")


def _print_leaderboard(leaderboard: Leaderboard) -> None:
    _print_line(leaderboard.title)
    ranks = [each.rank for each in leaderboard.standings]
    rows = [
        (
            str(each.rank or "-") + "=" * (each.rank is not None and ranks.count(each.rank) > 1),
            each.name,
            fixed(each.score),
            " to ".join(map(fixed, each.interval)) if each.interval else "-",
            each.status,
        )
        for each in leaderboard.standings
    ]
    header = ("rank", "name", METRIC_TITLES[leaderboard.metric], "95% interval", "status")
    print_table(header, rows, "><>><")
    reasons = dict.fromkeys(reason for each in leaderboard.standings for reason in each.unofficial)
    if reasons:
        _print_line(f"unofficial: {some(list(reasons))}")
    print()


def _print_line(text: str) -> None:
    print(printable(text).replace("\n", " "))
