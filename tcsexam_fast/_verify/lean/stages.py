"""The stages of the judge program. From one to the next, only the theory is carried over, which is
a file of plain data.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from tcsexam_fast._base import cache, digests, json
from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.verdict import Diagnostic, Status
from tcsexam_fast._host.sandbox import NotAFile
from tcsexam_fast._native import Rejection

from . import limits
from .headers import Header
from .problem import Outcome, Reference, Request
from .processes import Ended, HostError, Processes, Stopped, shortened
from .rules import GAPS

Result = TypeVar("Result")

_NO_RESULT = (FileNotFoundError, NotAFile, ValueError, msgspec.DecodeError, RecursionError)
# `bv_decide` gives its solver ten seconds by the clock, so a busy host can make a proof fail.
_SOLVER_TIMEOUT = "The SAT solver timed out"
_MAX_LOST_SHARE = 0.2
_MAX_WALKED = 1000  # A walk of so many constants costs about as much as starting a survey.
_STATUS_OF_LIMIT: dict[str, Status] = {
    "timeout": "timeout",
    "memory_limit": "memory_limit",
    "output_limit": "output_limit",
    "disk_limit": "undecided",
}


class Report(msgspec.Struct, frozen=True):
    """What compiling says of itself. A submission can forge it."""

    diagnostics: tuple[Diagnostic, ...]
    imported: bool
    missing: tuple[str, ...] = ()
    described: tuple[str, ...] = ()

    @property
    def errors(self) -> list[Diagnostic]:
        return sorted((each for each in self.diagnostics if each.kind == "error"), key=place_of)


def place_of(diagnostic: Diagnostic) -> tuple[int, int]:
    return diagnostic.line, diagnostic.column


def as_reason(error: Diagnostic) -> str:
    return f"line {error.line}: {shortened(error.text)}"


class _Judged(msgspec.Struct, frozen=True):
    outcomes: list[Outcome]
    walked: int


@dataclass
class _Known:
    """The library's constants that rest on the standard axioms alone (Axioms.lean)."""

    key: str
    bits: bytes


class Stages:
    def __init__(self, processes: Processes, header: Header) -> None:
        self.processes, self._header = processes, header
        self._theory = processes.host.new_folder("kept") / "theory"
        self._references: dict[Reference, bytes] = {}

    def reference(self, reference: Reference) -> bytes:
        """The reference's theory, from the cache if it is there."""
        if reference not in self._references:
            program, library = str(self.processes.program), self.processes.library_identity
            key = digests.of_values(program, library, reference.text, reference.names)
            if (theory := cache.get(bytes, [key]).get(key)) is None:
                self.compile_reference(reference)
                cache.put({key: (theory := self._theory.read_bytes())})
            self._references[reference] = theory
        return self._references[reference]

    def compile_reference(self, reference: Reference, *, describes: bool = False) -> Report:
        try:
            report = self.compile(
                reference.text, reference.names, None, limits.PREPARATION_S, describes=describes
            )
        except (Stopped, Rejection) as error:
            raise JudgeError(f"the task's reference does not compile: {error}") from None
        if report.errors:
            prefix = self.processes.toolchain.prefix
            raise JudgeError(
                f"the task's reference does not compile with the Lean in {prefix}; "
                "use the task's own version of Lean, and build its libraries with that: "
                f"{as_reason(report.errors[0])}"
            )
        if report.missing:
            raise JudgeError(f"the task's reference has no theorem `{report.missing[0]}`")
        return report

    def compile(
        self,
        text: str,
        names: Sequence[str],
        reference: bytes | None,
        seconds: float,
        *,
        describes: bool = False,
    ) -> Report:
        """Keeps the theory for the later stages. With no `reference`, the text is one."""
        request = {
            "slots": names,
            "isReference": reference is None,
            "hasGaps": reference is not None and any(word in text for word in GAPS),
            "describes": describes,
        }
        inputs = {
            "Basic.lean": text.encode(),
            "reference": reference or b"",
            "request": json.compact(request).encode(),
        }
        ended = self.processes.run("export", self._header.text, inputs, seconds, doubt=_late_solver)
        if not ended.succeeded:
            raise Stopped(_STATUS_OF_LIMIT.get(ended.usage.ending, "crash"), ended.failure())
        try:
            report = ended.result(Report)
            if report.imported:
                ended.keep("theory", self._theory)
        except _NO_RESULT:
            raise Rejection("Lean stopped without a result") from None
        return report

    def judge(
        self, request: Request, reference: bytes, seconds: float, is_cold: bool
    ) -> list[Outcome]:
        judged = _result(self._check("judge", request, reference, seconds, is_cold), _Judged)
        if judged.walked > _MAX_WALKED and not is_cold:
            self._survey(reference, seconds)
        return judged.outcomes

    def evaluate(
        self, claims: Sequence[int], reference: bytes, seconds: float, is_cold: bool
    ) -> list[str | None]:
        """For each claim of `native_decide`, None if it is confirmed, and else the reason."""
        ended = self._check("evaluate", claims, reference, seconds, is_cold)
        return _result(ended, list[str | None])

    def write(self, names: Sequence[str], reference: bytes, seconds: float, target: Path) -> None:
        """These theorems, which the judge has accepted, in the format of lean4export."""
        self._check("write", names, reference, seconds, False).keep("export", target)

    def _known(self) -> _Known:
        server = self.processes.server(self._header.plain)
        if not isinstance(server.notes, _Known):
            library = self.processes.toolchain.contents_identity()
            key = digests.of_values(str(self.processes.program), library, self._header.plain)
            server.notes = _Known(key, cache.get(bytes, [key]).get(key, b""))
        return server.notes

    def _survey(self, reference: bytes, seconds: float) -> None:
        """It only saves time, so its failure changes no verdict."""
        known = self._known()
        known.bits = _union(known.bits, cache.get(bytes, [known.key]).get(known.key, b""))
        with suppress(Stopped, HostError):
            with self._check("survey", None, reference, seconds, False).output("known") as file:
                known.bits = file.read()
            cache.put({known.key: known.bits})

    def _check(
        self, stage: str, request: object, reference: bytes, seconds: float, is_cold: bool
    ) -> Ended:
        inputs: dict[str, bytes | Path] = {
            "reference": reference,
            "request": json.compact(request).encode(),
            "theory": self._theory,
            "known": b"" if is_cold else self._known().bits,
        }
        ended = self.processes.run(stage, self._header.plain, inputs, seconds, is_cold=is_cold)
        if ended.succeeded:
            return ended
        if ended.usage.ending in ("exited", "signalled") and not ended.was_ready:
            raise JudgeError(
                f"{ended.failure()}; check Lean's installation and the task's libraries"
            )
        raise Stopped("undecided", ended.failure())


def _result(ended: Ended, kind: type[Result]) -> Result:
    try:
        return ended.result(kind)
    except msgspec.DecodeError:
        raise Stopped("undecided", f"{ended.work} said too much") from None


def _union(first: bytes, second: bytes) -> bytes:
    both = int.from_bytes(first, "little") | int.from_bytes(second, "little")
    return both.to_bytes(max(len(first), len(second)), "little")


def _late_solver(ended: Ended) -> str | None:
    usage = ended.usage
    if usage.lost_s > _MAX_LOST_SHARE * usage.wall_s:
        with suppress(*_NO_RESULT):
            if any(each.text.startswith(_SOLVER_TIMEOUT) for each in ended.result(Report).errors):
                return f"`bv_decide` timed out while others had its cores for {usage.lost_s:.1f} s"
    return None
