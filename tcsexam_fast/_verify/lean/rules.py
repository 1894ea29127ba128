"""Upstream's rules for the text of a submission.

They are kept so that what upstream forbids does not score here. No verdict relies on them to be
sound: the judge decides on terms.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tcsexam_fast._native import Rejection

from .lexing import Source
from .task import FIXED_END

GAPS = ("sorry", "admit")

_BANNED_IN_CODE = re.compile(
    r"""\b(?: axiom | sorryAx | admitGoal | byAsSorry | skipKernelTC
    | unsafe | extern | implemented_by | (?:builtin_)?initialize
    | run_(?:cmd|tac|elab) | by_elab | (?:elab|macro)(?:_rules)? | syntax | notation
    | (?:builtin_)?(?:command|term)_elab | tactic_elab | builtin_(?:tactic|macro) )\b
    | \#\s*(?:eval|exec|exit|compile)\b""",
    re.VERBOSE,
)
_SHOWN_CHARACTERS = 40


@dataclass(frozen=True)
class Slot:
    """Where a marked theorem lies in its file. The header follows its name, up to `:=`."""

    block: range
    header: range
    body: range


def part(text: str, span: range) -> str:
    return text[span.start : span.stop]


def folded(text: str) -> str:
    return " ".join(text.split())


def find_word(view: str, words: Iterable[str], span: range | None = None) -> re.Match[str] | None:
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, words))})\b")
    return pattern.search(view) if span is None else pattern.search(view, span.start, span.stop)


def require_no_banned_word(source: Source, also_in_strings: Iterable[str]) -> None:
    found = _BANNED_IN_CODE.search(source.code)
    if found := found or find_word(source.without_comments, also_in_strings):
        raise Rejection(
            f"line {source.line(found.start())}: `{folded(found.group())}` is forbidden"
        )


def gap_in(source: Source, span: range) -> str | None:
    """The reason to give if this part of the file leaves a proof unfinished."""
    found = find_word(source.without_comments, GAPS, span)
    return found and f"line {source.line(found.start())}: the proof contains `{found.group()}`"


def fixed_end(text: str, *, at_line_start: bool) -> int:
    """The offset after the line that ends the fixed part."""
    found = re.search(f"^{FIXED_END}.*\n?", text, re.MULTILINE) if at_line_start else None
    found = found or re.search(f"{FIXED_END}.*\n?", text)
    if not found:
        raise Rejection(f"the line `{FIXED_END}` is missing")
    return found.end()


def require_same_words(found: str, wanted: str, what: str, first_line: int = 1) -> None:
    """Blanks and line breaks may differ."""
    if found.split() == wanted.split():
        return
    wanted_words = iter(wanted.split())
    for word in re.finditer(r"\S+|\Z", found):
        if word.group() != (wanted_word := next(wanted_words, "")):
            line = first_line + found.count("\n", 0, word.start())
            raise Rejection(
                f"line {line}: {what} was changed: found {_quoted(word.group())} "
                f"where the reference has {_quoted(wanted_word)}"
            )


def find_keyword(view: str, keyword: str, name: str, start: int = 0) -> re.Match[str] | None:
    """The first line that begins such a declaration."""
    pattern = rf"^[ \t]*{keyword}\s+{re.escape(name)}(?![\w'!?]|\.\w)"
    return re.compile(pattern, re.MULTILINE).search(view, start)


def find_slot(text: str, name: str, marker: str, *, markers_alone: bool) -> Slot:
    theorem = find_keyword(text, "theorem", name)
    if not theorem:
        raise Rejection(f"no line begins with `theorem {name}`")
    begin = _find_marker(text, f"{marker} {name} BEGIN", theorem.end(), markers_alone)
    end = _find_marker(text, f"{marker} {name} END", begin.end(), markers_alone)
    header_end = text.find(":=", theorem.end(), begin.start())
    if header_end < 0:
        raise Rejection(f"`theorem {name}` has no `:=` before its BEGIN marker")
    return Slot(
        block=range(theorem.start(), end.end()),
        header=range(theorem.end(), header_end),
        body=range(begin.end(), end.start()),
    )


def _find_marker(text: str, words: str, start: int, alone: bool) -> re.Match[str]:
    pattern = r"--[ \t]*" + r"[ \t]+".join(map(re.escape, words.split())) + r"\b"
    pattern = rf"^[ \t]*{pattern}[ \t]*$" if alone else pattern
    if found := re.compile(pattern, re.MULTILINE).search(text, start):
        return found
    raise Rejection(f"the line `-- {words}` is missing or out of place")


def _quoted(word: str) -> str:
    return f"`{word[:_SHOWN_CHARACTERS]}`" if word else "nothing more"
