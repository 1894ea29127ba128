"""Grade what an agent left for a Harbor task, and write the reward file."""

import argparse

from tcsexam_fast._adapters.harbor.reward import harbor_reward
from tcsexam_fast._base.options import CheckOptions, RunOptions

from ._arguments import add_options
from ._grading import show_grading
from ._output import Exit, print_error, print_json
from ._verdicts import print_verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "task", metavar="TASK", help="a Harbor task's folder: exported or upstream's"
    )
    parser.add_argument("app", metavar="APP", help="the agent's /app")
    parser.add_argument("--out", metavar="DIR", required=True, help="the verifier's logs")
    parser.add_argument(
        "--instances", metavar="ROOT", help="holds upstream's hidden sets, in TASK/"
    )
    add_options(parser, CheckOptions, "upstream", "lean_project")
    add_options(parser, RunOptions, "time_limit")
    parser.add_argument("--jobs", type=int, metavar="N", help="solvers at once")
    add_options(parser, CheckOptions, "budget", "no_sandbox")


def run(arguments: argparse.Namespace) -> int:
    names = ("out", "instances", "upstream", "lean_project", "time_limit", "jobs", "budget")
    options = {name: getattr(arguments, name) for name in (*names, "no_sandbox")}
    result = harbor_reward(arguments.task, arguments.app, **options)
    if arguments.json:
        print_json(result)
    elif result.grading:
        show_grading(result.grading, as_json=False)
    elif result.verdict:
        print_verdict(result.verdict, as_json=False)
    if result.reward is None:
        return print_error(f"judge_failed: {result.reason}", Exit.NO_VERDICT)
    if not arguments.json:
        remark = result.reason if result.missing else "provisional" if result.provisional else ""
        print(f"reward for Harbor: {result.reward}{remark and f' ({remark})'}")
    return Exit.ACCEPTED
