"""Picks the first errors from a build log, in which warnings and candidates may bury them."""

import re

_MAX_ERRORS = 8
_MAX_LINE_LETTERS = 300
_MAX_QUOTED_LINES = 3
_LAST_LETTERS = 2000
_ERROR = re.compile(
    r"(?:^|: )(?:fatal )?error(?:\[\w+\])?: |: (?:undefined reference|multiple definition)"
    r"|^\S+\.go:\d+:\d+: "
)
# These compilers quote the source in their own ways, up to a blank line or the next message.
_UNMARKED = re.compile(r"error[:\[]|\S+\.java:\d+: ")
_MAX_UNMARKED_LINES = 6
# Where, in the author's own code, an error inside a template began.
_ORIGIN = re.compile(r"^[^/\s].*(?:required from here|requested here)$")
_QUOTED = re.compile(r"\s+\d*\s*\| |\s+[~^]")


def first_errors(log: str) -> str:
    """Each with the source that it quotes. The end of the log, if it names no error."""
    kept: list[str] = []
    origin: list[str] = []
    errors = quotable = unmarked = 0
    for whole in log.splitlines():
        line = whole if len(whole) <= _MAX_LINE_LETTERS else whole[:_MAX_LINE_LETTERS] + "…"
        if unmarked and whole and not (_UNMARKED.match(whole) or _ERROR.search(whole)):
            kept.append(line)
            unmarked -= 1
        elif _QUOTED.match(whole):
            kept += [line] if quotable > 0 else []
            quotable -= 1
        elif _ERROR.search(whole):
            if errors == _MAX_ERRORS:
                break
            kept += [*origin, line]
            origin, errors, quotable = [], errors + 1, _MAX_QUOTED_LINES
            unmarked = _MAX_UNMARKED_LINES if _UNMARKED.match(whole) else 0
        else:
            origin = [line] if _ORIGIN.match(whole) else [] if ": warning: " in whole else origin
            quotable = unmarked = 0
    return "\n".join(kept) if kept else log[-_LAST_LETTERS:].strip("\n")
