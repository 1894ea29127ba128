"""Try out the sandbox, and say what this host enforces."""

import argparse
from collections.abc import Iterator

from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._solver.doctor import Diagnosis, doctor

from ._arguments import add_options, given
from ._output import Exit, print_error, print_json, print_table

_MEMORY = {"sampled": "sampled while the solver runs", "cgroup": "held by a cgroup"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--task", metavar="T", help="also try what this task needs")
    add_options(
        parser, RunOptions, "image", "images", "mount", "instances", "upstream", "time_limit"
    )
    add_options(parser, CheckOptions, "lean_project")
    parser.add_argument("--cgroup", metavar="DIR", help="try this cgroup for exact memory limits")


def run(arguments: argparse.Namespace) -> int:
    diagnosis = doctor(**given(arguments))
    if arguments.json:
        print_json(diagnosis)
    else:
        print_table(("subject", "finding"), _rows(diagnosis), "<<")
    if diagnosis.problem:
        return print_error(diagnosis.problem, Exit.NO_VERDICT)
    return Exit.ACCEPTED


def _rows(diagnosis: Diagnosis) -> Iterator[tuple[str, str]]:
    yield "system", diagnosis.system
    yield "cores", str(diagnosis.cores)
    yield "memory", f"{diagnosis.memory_mb} MB"
    yield "simulation", "AVX2" if diagnosis.avx2 else "portable"
    yield from diagnosis.modes.items()
    if protection := diagnosis.protection:
        yield "solvers get", ", ".join(protection.layers)
        yield "memory limit", _MEMORY[protection.memory]
    for name, starts in diagnosis.programs.items():
        yield name, "ok" if starts else "does not start in the sandbox"
    if not diagnosis.findings:
        yield "Lean", diagnosis.lean
    for each in diagnosis.findings:
        yield each.subject, each.text if each.outcome == "ok" else f"{each.text} ({each.outcome})"
    for task, tools in diagnosis.missing_tools.items():
        yield task, f"lacks {', '.join(tools)}"
