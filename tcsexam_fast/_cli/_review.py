"""Prints the attempts that have a flag or a decision."""

from tcsexam_fast._base.printable import printable, some
from tcsexam_fast._exam.review import Case, Review


def print_review(result: Review) -> None:
    print(f"{len(result.awaiting)} attempt(s) await a decision")
    for case in result.awaiting:
        _print_case(case)
    if result.decided:
        print(f"{len(result.decided)} attempt(s) are decided")
    for case in result.decided:
        _print_case(case)


def _print_case(case: Case) -> None:
    flags = [f"{flag.kind} on {flag.instance} ({flag.evidence})" for flag in case.flags]
    lines = [f"flag: {some(flags)}"] if flags else []
    lines += (f"{p.label} by {p.model}: {p.ruling}: {p.evidence}" for p in case.proposals)
    lines += (f"{d.ruling} by {d.by} at {d.when}: {d.why}" for d in case.decisions)
    print(f"  {printable(case.attempt)}")
    for line in lines:
        print(f"    {' '.join(printable(line).splitlines())}")
