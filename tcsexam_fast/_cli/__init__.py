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
from types import ModuleType

from tcsexam_fast import __version__
from tcsexam_fast._base.errors import InputError, JudgeError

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
    except KeyboardInterrupt as interrupt:
        notes = getattr(interrupt, "__notes__", ())
        return print_error("; ".join(["interrupted", *notes]), 128 + signal.SIGINT)
    except Exception as error:
        # Python's own status for this would be 1, which here means "rejected".
        if os.environ.get("TCSEXAM_DEBUG"):
            raise
        return print_error(f"{error!r} (TCSEXAM_DEBUG=1 shows where)", Exit.NO_VERDICT)
    return status


def commands() -> list[str]:
    return [
        file.removesuffix(".py").replace("_", "-")
        for file in sorted(os.listdir(os.path.dirname(__file__)))
        if file.endswith(".py") and not file.startswith("_")
    ]


def parser_of(command: str) -> argparse.ArgumentParser:
    """It takes no abbreviation of a flag, since a new flag would break the scripts that use one."""
    module = _module_of(command)
    parser = argparse.ArgumentParser(
        f"tcsexam-fast {command}", description=module.__doc__, allow_abbrev=False
    )
    module.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON and nothing else")
    parser.set_defaults(run=module.run)
    return parser


def _module_of(command: str) -> ModuleType:
    return import_module(f"{__name__}.{command.replace('-', '_')}")


def _parse(words: list[str]) -> argparse.Namespace:
    """Only the command that is asked for gets imported, unless all must be listed."""
    if words and words[0] in commands():
        return parser_of(words[0]).parse_intermixed_args(words[1:])
    _show_overview(words)
    raise InputError("the command must come first")


def _show_overview(words: list[str]) -> None:
    """Print the help, the version or what is wrong with the command's name, and exit."""
    parser = argparse.ArgumentParser("tcsexam-fast", description="A grading engine for TCSExam.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    listing = parser.add_subparsers(metavar="COMMAND", required=True)
    for command in commands():
        listing.add_parser(command, help=_module_of(command).__doc__)
    if not words:
        parser.exit(Exit.BAD_INPUT, f"{parser.format_help()}\nerror: name a command\n")
    parser.parse_args(words)
