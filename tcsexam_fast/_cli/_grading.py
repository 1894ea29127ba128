"""Prints one solver's grading."""

from collections import Counter

from tcsexam_fast._base.printable import fixed, number
from tcsexam_fast._runs.entries import Record
from tcsexam_fast._solver.results import Grading
from tcsexam_fast._solver.series import SCORES, Point

from ._output import Exit, print_json, print_table, printable

# Of a longer table, only the failures are shown.
_MAX_ROWS = 100


def show_grading(grading: Grading, as_json: bool) -> Exit:
    if as_json:
        print_json(grading)
    else:
        _print_records(grading.records)
        _print_summary(grading)
    return Exit.ACCEPTED if has_scores(grading) else Exit.NO_VERDICT


def has_scores(grading: Grading) -> bool:
    return None not in (grading.baseline_score, *(each.baseline_score for each in grading.curve))


def score_text(scores: Grading | Point, name: str) -> str:
    spread = scores.spread.get(name)
    return fixed(getattr(scores, name)) + (f" ± {spread.deviation:.4f}" if spread else "")


def print_curve(curve: tuple[Point, ...]) -> None:
    names = [name for name in SCORES if any(getattr(each, name) is not None for each in curve)]
    rows = ([f"{each.time_limit:g} s", *(score_text(each, n) for n in names)] for each in curve)
    print_table(("time limit", *names), rows, ">" * (1 + len(names)))


def _print_records(records: tuple[Record, ...]) -> None:
    failures = [record for record in records if record.status != "ok"]
    shown = records if len(records) <= _MAX_ROWS else failures[:_MAX_ROWS]
    if shown:
        header = ("instance", "status", "A", "B", "K", "score", "time s", "MB", "reason")
        has_repeats = any(record.seed > 1 for record in records)
        print_table(header, (_row(each, has_repeats) for each in shown), "<<>>>>>><")
    if len(shown) < len(records):
        print(f"{len(records) - len(shown)} more instance(s) are in the run and in --json")


def _row(record: Record, has_repeats: bool) -> tuple[str, ...]:
    last_words = record.stderr.strip().rpartition("\n")[2] if record.status == "crash" else ""
    return (
        record.instance + f" seed {record.seed}" * has_repeats,
        record.status,
        *map(number, (record.value, record.baseline, record.best_known)),
        fixed(record.baseline_score),
        f"{record.wall_s:.3f}",
        f"{record.peak_mb:.0f}",
        f"{record.reason}: {last_words[-100:]}" if last_words else record.reason,
    )


def _print_summary(grading: Grading) -> None:
    counts = Counter(record.status for record in grading.records)
    if counts["build_failed"] and grading.build_log:
        print(f"\nend of the build log:\n{printable(grading.build_log.rstrip())}")
    print("\n" + ", ".join(f"{count} {status}" for status, count in counts.most_common()))
    for name in SCORES:
        if (score := getattr(grading, name)) is not None:
            line = f"{name}: {score:.6f}{' (provisional)' if grading.provisional else ''}"
            if spread := grading.spread.get(name):
                line += f" ± {spread.deviation:.6f}, from {spread.low:.6f} to {spread.high:.6f}"
                line += f" over {len(spread.values)} repeats"
            print(line)
    if grading.curve:
        print_curve(grading.curve)
    if not has_scores(grading):
        print("no score: the judge failed on an instance or on its baseline")
    for flag in grading.flags[:_MAX_ROWS]:
        print(f"flag: {flag.kind} on {printable(flag.instance)}: {flag.evidence}")
    for warning in grading.warnings:
        print(f"warning: {printable(warning)}")
    for reason in grading.unofficial:
        print(f"unofficial: {reason}")
    protection = grading.protection
    print(f"sandbox: {protection.mode}; memory limit: {protection.memory}")
    print(f"run: {printable(grading.run)}")
