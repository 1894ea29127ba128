"""How commands print a verdict."""

from typing import Any

from .._verdict import Verdict
from ._output import Exit, json_fields, print_json, printable

_ALWAYS_SHOWN = ("status", "value", "reason")


def print_verdict(verdict: Verdict, *, as_json: bool) -> Exit:
    """Returns the exit status that goes with it."""
    if as_json:
        print_json(shown_fields(verdict))
    else:
        print(_sentence(verdict))
    return _exit_status(verdict)


def shown_fields(verdict: Verdict) -> dict[str, Any]:
    fields = json_fields(verdict).items()
    return {name: value for name, value in fields if value is not None or name in _ALWAYS_SHOWN}


def _sentence(verdict: Verdict) -> str:
    fields = shown_fields(verdict)
    status, reason = fields.pop("status"), fields.pop("reason")
    parts = [f"{name} {value}" for name, value in fields.items() if value is not None]
    return printable(f"{status}: {'; '.join([*parts, reason] if reason else parts)}")


def _exit_status(verdict: Verdict) -> Exit:
    if verdict.status in ("undecided", "judge_failed"):
        return Exit.NO_VERDICT
    return Exit.ACCEPTED if verdict.ok else Exit.REJECTED
