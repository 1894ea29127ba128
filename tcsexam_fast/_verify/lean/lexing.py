"""Tells the comments and literals of a Lean file from its code, as upstream's source rules do.

Nothing here has to agree with Lean's parser for a verdict to be sound.
"""

import re

from tcsexam_fast._native import Rejection

_CODE_STOP = re.compile(
    r"""--|/-|«|[{}"]|(?<![\w'])r\#*"|(?<![\w'])'(?:\\(?:x\w{2}|u\w{4}|.)|[^'\\\n])'"""
)
_COMMENT_STOP = re.compile(r"/-|-/")
_STRING_STOP = re.compile(r'\\.|"', re.DOTALL)
_INTERPOLATION_STOP = re.compile(r'\\.|["{]', re.DOTALL)
_INTERPOLATES = re.compile(
    r"(?:!|\b(?:dbg_trace|trace|throwError|throwErrorAt|logInfo|logWarning|logError)\s*)\Z"
)
_LOOK_BEHIND = 64


class Source:
    """A file, and two views of it in which blanks replace a part. All have the same offsets."""

    def __init__(self, text: str) -> None:
        lexer = _Lexer(text)
        self.text = text
        self.without_comments = _blanked(text, lexer.comments)
        self.code = _blanked(self.without_comments, lexer.literals)

    def line(self, offset: int) -> int:
        return _line(self.text, offset)


class _Lexer:
    def __init__(self, text: str) -> None:
        self._text = text
        self.comments: list[tuple[int, int]] = []
        self.literals: list[tuple[int, int]] = []
        self._braces: list[int | None] = []  # Where each open brace's string began, if in one.
        position = 0
        while stop := _CODE_STOP.search(text, position):
            position = self._pass_over(stop.group(), stop.start(), stop.end())
        for start in self._braces:
            if start is not None:
                raise self._unterminated("string", start)

    def _pass_over(self, token: str, start: int, end: int) -> int:
        if token == "--":
            end = self._text.find("\n", end) % (len(self._text) + 1)
            self.comments.append((start, end))
        elif token == "/-":
            end = self._end_of_comment(start, end)
            self.comments.append((start, end))
        elif token == "«":
            end = self._after("»", "name", start, end)
        elif token == "{":
            self._braces.append(None)
        elif token == "}":
            if self._braces and self._braces.pop() is not None:
                end = self._string(start, _INTERPOLATION_STOP)
        elif token == '"':
            interpolated = _INTERPOLATES.search(self._text, max(start - _LOOK_BEHIND, 0), start)
            end = self._string(start, _INTERPOLATION_STOP if interpolated else _STRING_STOP)
        else:
            if token.startswith("r"):
                end = self._after('"' + "#" * token.count("#"), "string", start, end)
            self.literals.append((start, end))
        return end

    def _end_of_comment(self, start: int, position: int) -> int:
        depth = 1
        for stop in _COMMENT_STOP.finditer(self._text, position):
            depth += 1 if stop.group() == "/-" else -1
            if depth == 0:
                return stop.end()
        raise self._unterminated("comment", start)

    def _string(self, start: int, stops: re.Pattern[str]) -> int:
        """Up to the end of the string, or to the next code within it."""
        for stop in stops.finditer(self._text, start + 1):
            if stop.group() == "{":
                self._braces.append(start)
            if not stop.group().startswith("\\"):
                self.literals.append((start, stop.end()))
                return stop.end()
        raise self._unterminated("string", start)

    def _after(self, closing: str, what: str, start: int, position: int) -> int:
        found = self._text.find(closing, position)
        if found < 0:
            raise self._unterminated(what, start)
        return found + len(closing)

    def _unterminated(self, what: str, start: int) -> Rejection:
        return Rejection(f"line {_line(self._text, start)}: this {what} never ends")


def _line(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    pieces = []
    position = 0
    for start, end in spans:
        blank = "\n".join(" " * len(line) for line in text[start:end].split("\n"))
        pieces += [text[position:start], blank]
        position = end
    return "".join([*pieces, text[position:]])
