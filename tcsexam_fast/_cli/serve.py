"""Answer checks and grade solvers over HTTP."""

import argparse
import gc
import logging
import signal

from tcsexam_fast._base.options import CheckOptions, RunOptions
from tcsexam_fast._native import Cancellation

from ._arguments import add_options, given
from ._output import Exit, print_json

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", help="default: 127.0.0.1; any but loopback needs a token")
    add("--port", type=int, help="default: 8000; 0 takes a free one")
    add("--tokens", metavar="FILE", help="lines of NAME TOKEN; the name `judge` may do everything")
    add("--state", metavar="DIR", help="where jobs are kept")
    add("--public", metavar="DIR", help="holds a folder of public instances for each task")
    add("--hidden", metavar="DIR", help="the same, for the judge alone")
    add("--task", dest="tasks", action="append", metavar="DIR", help="a task folder to offer too")
    add_options(parser, CheckOptions, "upstream", "lean_project")
    add_options(parser, RunOptions, "images", "mount", "python", "time_limit")
    add_options(parser, CheckOptions, "budget")
    add("--max-body-mb", type=float, metavar="MB", help="the largest request (default: 32)")
    add("--max-queue", type=int, metavar="N", help="requests, and jobs, of a token (default: 256)")
    add("--check-cores", type=int, metavar="N", help="cores kept from solvers (default: a quarter)")
    add_options(parser, RunOptions, "relocate", "no_sandbox", "cgroup")


def run(arguments: argparse.Namespace) -> int:
    from tcsexam_fast._server.serve import serve

    def announce(url: str) -> None:
        # Requests in flight would set off the collector, which then walks all that was imported.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        if arguments.json:
            print_json({"url": url})
        else:
            print(f"serving on {url}", flush=True)

    stop = Cancellation()
    signal.signal(signal.SIGTERM, lambda *_: stop.cancel())
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    settings = {name: value for name, value in given(arguments).items() if value is not None}
    serve(**settings, ready=announce, cancel=stop)
    return Exit.ACCEPTED
