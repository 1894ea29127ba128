"""Run a stored grading's solver again on one instance, and show all of its output."""

import argparse

from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._base.printable import number
from tcsexam_fast._runs.entries import Record
from tcsexam_fast._solver.rerun import rerun

from ._arguments import add_options, given
from ._output import Exit, print_json, printable

_EXIT_OF_STATUS = {
    "ok": Exit.ACCEPTED,
    "undecided": Exit.NO_VERDICT,
    "judge_failed": Exit.NO_VERDICT,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="RUN")
    add("instance", metavar="INSTANCE", help="its key, as the run's table shows it")
    add("--attempt", metavar="NAME", help="as MODEL/TASK/ATTEMPT, or a repeat such as 4s-seed2")
    add("--out", metavar="DIR", help="also save there what the solver wrote")
    add("--instances", metavar="DIR", help="where they are now, if they have moved")
    add_options(parser, RunOptions, "time_limit", "images", "no_sandbox")


def run(arguments: argparse.Namespace) -> int:
    result = rerun(arguments.folder, **given(arguments, "folder"))
    if arguments.json:
        print_json(result)
    else:
        streams = {"standard output": result.stdout, "standard error": result.stderr}
        for title, text in {"build log": result.build_log, **result.files, **streams}.items():
            if text:
                print(f"== {printable(title)}\n{printable(text.expandtabs().rstrip())}")
        print(
            printable(f"== {result.grading}, {result.record.instance}, seed {result.record.seed}")
        )
        print(f"in the run: {_outcome(result.stored)}\nnow: {_outcome(result.record)}")
    return _EXIT_OF_STATUS.get(result.record.status, Exit.REJECTED)


def _outcome(record: Record) -> str:
    value = "" if record.value is None else f"value {number(record.value)}"
    used = f"{record.wall_s:.3f} s and {record.peak_mb:.0f} MB"
    return printable("; ".join(filter(None, (record.status, value, record.reason, used))))
