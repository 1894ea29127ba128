"""How commands print a verdict."""

import dataclasses
import sys
from collections.abc import Sequence
from typing import Any

from tcsexam_fast._base import json
from tcsexam_fast._base.verdict import Verdict

from ._output import Exit, print_json, printable

_OPTIONAL_FIELDS = tuple(field.name for field in dataclasses.fields(Verdict)[3:])


def print_verdict(verdict: Verdict, *, as_json: bool) -> Exit:
    """Returns the exit status that goes with it."""
    if as_json:
        print_json(shown_fields(verdict))
    else:
        print(_sentence(verdict))
        for diagnostic in verdict.diagnostics or ():
            print(*map(printable, f"\n{diagnostic}".split("\n")), sep="\n")
    return _exit_status(verdict)


def print_verdicts(verdicts: Sequence[Verdict], *, as_json: bool) -> Exit:
    """A line for each object of a file, numbered from 1 if there are several."""
    if len(verdicts) == 1:
        return print_verdict(verdicts[0], as_json=as_json)
    worst, previous, text = Exit.ACCEPTED, None, ""
    for number, verdict in enumerate(verdicts, 1):
        if verdict is not previous:
            previous, worst = verdict, max(worst, _exit_status(verdict))
            text = json.line(shown_fields(verdict))[1:] if as_json else _sentence(verdict)
        sys.stdout.write(f'{{"object": {number}, {text}\n' if as_json else f"{number}: {text}\n")
    return worst


def shown_fields(verdict: Verdict) -> dict[str, Any]:
    fields = {"status": verdict.status, "value": verdict.value, "reason": verdict.reason}
    for name in _OPTIONAL_FIELDS:
        if (value := getattr(verdict, name)) is not None:
            fields[name] = value
    return fields


def _sentence(verdict: Verdict) -> str:
    fields = shown_fields(verdict)
    status, reason = fields.pop("status"), fields.pop("reason")
    fields.pop("culprit", None)  # The reason names it.
    fields.pop("diagnostics", None)
    parts = [f"{name} {value}" for name, value in fields.items() if value is not None]
    return printable(f"{status}: {'; '.join([*parts, reason] if reason else parts)}")


def _exit_status(verdict: Verdict) -> Exit:
    if verdict.status in ("undecided", "judge_failed"):
        return Exit.NO_VERDICT
    return Exit.ACCEPTED if verdict.ok else Exit.REJECTED
