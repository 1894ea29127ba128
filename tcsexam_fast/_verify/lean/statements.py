"""`lean_task`: a task that is only a header and a statement, as a row of miniF2F or PutnamBench is.

Upstream's source rules do not apply to it. The comparison and the replay are those of any task.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._native import Rejection

from . import limits, rules
from .headers import header_of
from .lexing import Source
from .problem import Attempt, Outcome, Reference, Request, Target
from .task import LeanTask

_NAME = r"(?:«[^»]*»|[\w'!?]|\.(?!\{))+"
_THEOREM = re.compile(rf"(?<![\w.'])(?:theorem|lemma)\s+({_NAME})")
_OPEN_PROOF = re.compile(r"(?::=\s*(?:by\b\s*)?(?:sorry\s*)?)?\Z")
_SCOPE = re.compile(
    rf"^[ \t]*(?:(?:noncomputable|public|@\[expose\])\s+)*(namespace|section|mutual|end)\b"
    rf"[ \t]*({_NAME})?",
    re.MULTILINE,
)
_INDENT = "  "  # Lean takes no tactic at the start of a line.
_NO_FOLDER = Path("/nonexistent")


class StatementTask(LeanTask, frozen=True, kw_only=True):
    preamble: str
    """The header, and whatever the statement has before its theorem's line."""
    theorem: str
    """Up to the `:=` of its proof."""
    name: str
    """With its namespace."""

    @property
    def has_folder(self) -> bool:
        return False

    def __reduce__(self) -> tuple[object, tuple[str, str]]:
        return lean_task, (self.preamble, self.theorem)

    def statement(self) -> str:
        return f"Prove this theorem in Lean 4.\n\n```lean\n{self.reference()}```\n"

    def reference(self) -> str:
        return f"{self.preamble}{self.theorem} := by\n  sorry\n"

    def own_project(self) -> None:
        return None


def lean_task(header: str, statement: str) -> StatementTask:
    """A task to give to `check` or `check_many`, which asks for a proof of the last theorem.

    `header` has the imports, and anything else that comes first. `statement` may end in `:=`,
    `:= by` or either with `sorry`. Both are text, not paths.
    """
    if not isinstance(header, str) or not isinstance(statement, str):
        raise InputError("the header and the statement of a Lean task must be text")
    head, rest = (each.removeprefix("\ufeff").replace("\r\n", "\n") for each in (header, statement))
    text = f"{head.rstrip()}\n{rest}" if head.strip() else rest
    try:
        if len(text.encode()) > limits.MAX_SOURCE_BYTES:
            raise Rejection(f"it has more than {limits.MAX_SOURCE_BYTES} bytes")
        source = Source(text)
    except (Rejection, UnicodeError) as error:
        raise InputError(f"the statement cannot be read: {error}") from None
    theorems = list(_THEOREM.finditer(source.code, len(text) - len(rest)))
    if not theorems:
        raise InputError("the statement has no `theorem NAME`")
    last, code = theorems[-1], source.without_comments.rstrip()
    open_proof = _OPEN_PROOF.search(code, last.end())
    assert open_proof is not None
    start, end = text.rfind("\n", 0, last.start()) + 1, len(code[: open_proof.start()].rstrip())
    if gap := rules.find_word(source.code, rules.GAPS, range(end)):
        raise InputError(
            f"line {source.line(gap.start())} of the header and statement has `{gap.group()}` "
            "before the proof; fill that in, as with the solution of a PutnamBench problem"
        )
    name = last[1].removeprefix("_root_.")
    if name == last[1]:
        name = ".".join([*_namespaces(source.code[:start]), name])
    return StatementTask(
        id=name,
        folder=_NO_FOLDER,
        title=name,
        track="theorem",
        preamble=text[:start],
        theorem=text[start:end],
        name=name,
    )


def _namespaces(code: str) -> list[str]:
    scopes: list[str] = []  # A section has no name here.
    for keyword, name in _SCOPE.findall(code):
        parts = name.split(".")
        if keyword == "end":
            del scopes[-len(parts) :]
        else:
            scopes += parts if keyword == "namespace" else [""] * len(parts)
    return list(filter(None, scopes))


class Statement:
    time_limit: float = limits.THEOREM_S

    def __init__(self, task: StatementTask) -> None:
        self._task = task
        self.reference = Reference(task.reference(), (task.name,))
        self.main_names = self.reference.names

    def read(self, source: Source, *, apply_rules: bool) -> Attempt:
        is_file = header_of(source).text or _THEOREM.search(source.code)
        before, text = self._as_file(source) if is_file else self._as_proof(source)
        return Attempt(
            self.reference,
            Request((Target(self._task.name),)),
            text=before + text,
            lines_added=before.count("\n"),
            columns_added=0 if is_file else len(_INDENT),
        )

    def verdict(self, source: Source, outcomes: Mapping[str, Outcome]) -> Verdict:
        name = self._task.name
        if outcomes[name].proved:
            return Verdict("ok", reason=f"`{name}` is proved", reward=1.0)
        return Verdict("invalid", reason=f"`{name}`: {outcomes[name].reason}", reward=0.0)

    def _as_proof(self, source: Source) -> tuple[str, str]:
        """The whole lines that go before the submission, and the submission."""
        start = re.match(r"\s*(:=|by\b)?", source.code)
        assert start is not None
        joint = {":=": "", "by": " :=", None: " := by"}[start[1]]
        text = _INDENT + source.text.replace("\n", f"\n{_INDENT}")
        return f"{self._task.preamble}{self._task.theorem}{joint}\n", text

    def _as_file(self, source: Source) -> tuple[str, str]:
        """It gets the task's imports in the place of its own, and the preamble if it lacks it."""
        task, code, own = self._task, source.code, header_of(source)
        preamble = Source(task.preamble)
        wanted = header_of(preamble)
        text = re.sub(r"[^\n]", " ", source.text[: own.end]) + source.text[own.end :]
        first_line = preamble.code[wanted.end :].strip().partition("\n")[0]
        if own.text or rules.folded(first_line) in rules.folded(code):
            return f"{wanted.text}\n", text
        return task.preamble, text
