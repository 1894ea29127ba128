"""What a solver's author may be told. Of a hidden instance, that is nothing at all."""

from collections.abc import Sequence

from tcsexam_fast._base.printable import number, printable
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._runs.entries import Record

from .compiler_errors import first_errors

MAX_LETTERS = 4000
MAX_LEAN_LETTERS = 16000
_REASON_LETTERS = 400
_STDERR_LETTERS = 500
_CUT = " […]"


def grading_feedback(
    records: Sequence[Record], build_log: str, is_public: bool, trial: Sequence[Record]
) -> str:
    """`trial` has the records of public instances that give feedback and no score."""
    for record in records:
        if record.status == "build_failed":  # No instance has a part in that.
            return build_feedback(record.reason, build_log)
    return _run_feedback([*(records if is_public else ()), *trial])


def build_feedback(reason: str, log: str) -> str:
    return _bounded(f"Build failed: {_line(reason)}.\n{first_errors(log)}", MAX_LETTERS)


def verdict_feedback(verdict: Verdict, stderr: str = "") -> str:
    """On one answer or witness. `stderr` is that of the program that printed it."""
    value = "" if verdict.value is None else f"value {number(verdict.value)}"
    text = f"{verdict.status}: {'; '.join(filter(None, (value, verdict.reason)))}"
    text = text.removesuffix(": ") + ("" if verdict.ok else _end_of(stderr))
    if not verdict.diagnostics:
        return _bounded(text, MAX_LETTERS)
    each_letters = max(MAX_LEAN_LETTERS // (len(verdict.diagnostics) + 1), _REASON_LETTERS)
    parts = [_line(text), *(_bounded(str(each), each_letters) for each in verdict.diagnostics)]
    return _bounded("\n\n".join(parts), MAX_LEAN_LETTERS)


def _run_feedback(public: Sequence[Record]) -> str:
    """Failures come first, and a repeated one is told once."""
    if not public:
        return ""
    accepted = [record for record in public if record.status == "ok"]
    lines = [f"{len(accepted)} of {len(public)} public instance(s) accepted."]
    alike: dict[tuple[str, str, str], list[Record]] = {}
    for record in public:
        if record.status != "ok":
            alike.setdefault((record.status, record.reason, record.stderr), []).append(record)
    lines += [*map(_failure, alike.values()), *map(_success, accepted)]
    return _bounded("\n".join(lines), MAX_LETTERS)


def _failure(alike: Sequence[Record]) -> str:
    first = alike[0]
    others = f" and {len(alike) - 1} more" if len(alike) > 1 else ""
    if first.status == "judge_failed":  # Its reason may name the host's files.
        return f"{first.instance}{others}: the judge failed, through no fault of the solver"
    return f"{first.instance}{others}: {first.status}: {_line(first.reason)}{_end_of(first.stderr)}"


def _end_of(stderr: str) -> str:
    said = stderr.strip()[-_STDERR_LETTERS:]
    return said and "\n  standard error ends:\n    " + said.replace("\n", "\n    ")


def _success(record: Record) -> str:
    baseline = "" if record.baseline is None else f", baseline {number(record.baseline)}"
    return f"{record.instance}: ok: value {number(record.value)}{baseline}, {record.wall_s:.2f} s"


def _line(reason: str) -> str:
    return _bounded(reason.replace("\n", " "), _REASON_LETTERS)


def _bounded(text: str, most: int) -> str:
    text = printable(text[: 2 * most].expandtabs(4)).rstrip()
    return text if len(text) <= most else text[: most - len(_CUT)] + _CUT
