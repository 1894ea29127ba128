"""The command line. It only parses and prints.

Each module here whose name has no leading underscore is a command. Its docstring is the help, and
it defines `add_arguments(parser)` and `run(arguments) -> exit status`. Every command gets `--json`.
"""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from .._errors import InputError, JudgeError
from ._collector import collector_paused
from ._output import Exit, print_error


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # No locale may cost a result that is ready.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with collector_paused():
            arguments = _parse(words)
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except InputError as error:
        return print_error(error, Exit.BAD_INPUT)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (JudgeError, OSError) as error:
        return print_error(error, Exit.NO_VERDICT)
    except KeyboardInterrupt:
        return print_error("interrupted", 128 + signal.SIGINT)
    except Exception as error:
        # Python's own status for this would be 1, which here means "rejected".
        if os.environ.get("TCSEXAM_DEBUG"):
            raise
        return print_error(f"{error!r} (TCSEXAM_DEBUG=1 shows where)", Exit.NO_VERDICT)
    return status


def _parse(words: list[str]) -> argparse.Namespace:
    """Only the command that is asked for gets imported, unless all must be listed."""
    modules = {
        file.removesuffix(".py").replace("_", "-"): f"{__name__}.{file.removesuffix('.py')}"
        for file in sorted(os.listdir(os.path.dirname(__file__)))
        if file.endswith(".py") and not file.startswith("_")
    }
    if words and words[0] in modules:
        module = import_module(modules[words[0]])
        parser = argparse.ArgumentParser(f"tcsexam-fast {words[0]}", description=module.__doc__)
        module.add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print JSON and nothing else")
        parser.set_defaults(run=module.run)
        return parser.parse_intermixed_args(words[1:])
    _show_overview(words, modules)
    raise InputError("the command must come first")


def _show_overview(words: list[str], modules: dict[str, str]) -> None:
    """Print the help, the version or what is wrong with the command's name, and exit."""
    parser = argparse.ArgumentParser("tcsexam-fast", description="A grading engine for TCSExam.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, module_name in modules.items():
        commands.add_parser(name, help=import_module(module_name).__doc__)
    parser.parse_args(words)
