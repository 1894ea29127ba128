"""Sorts the pieces of one object into its table, its titles and its other keys.

Each piece must find a place here. Nothing that could be data is passed over.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction

from tcsexam_fast._native import Rejection, Undecided
from tcsexam_fast._verify.constructions import exact

from .sheet import COMMAS, KEY, ROWS, WORDS, Piece, Sheet, quoted

MAX_PIECES = 1 << 20
"""Of one object. Rows that are alike make one piece."""

_TOKEN = re.compile(r"[^\s,;:|()\[\]{}\"']+")
_NO_NUMBERS = ("nan", "inf", "-inf", "infinity", "none", "null", "na", "...")


class Part:
    """`rows` is the table, and `key` the name under which it stood, if any."""

    def __init__(
        self,
        sheet: Sheet,
        start: int,
        stop: int,
        table_keys: Sequence[str],
        other_keys: Collection[str],
    ) -> None:
        if stop - start > MAX_PIECES:
            raise Undecided(
                f"{sheet.text.name}: more keys and changes of the rows' form than the limit of "
                f"{MAX_PIECES}"
            )
        self.sheet = sheet
        self.fields: dict[str, list[Piece]] = {}
        """The keys that nobody has asked for yet."""
        self.key: str | None = None
        self.titles: list[Piece] = []
        self.notes: list[str] = []
        self._known = {*table_keys, *other_keys}
        pieces = sheet.between(start, stop)
        self.key_depth = min((p.depth for p in pieces if p.kind == KEY and p.depth), default=0)
        self.rows = self._choose_table(self._sort(pieces, table_keys), table_keys)

    def scalar(self, *names: str) -> str | None:
        """Takes the first of these keys that the object has."""
        for name in names:
            if (value := self.fields.pop(name, None)) is not None:
                return self.sheet.spelling(value[0]) if self._is_scalar(value) else "no number"
        return None

    def whole(self, *names: str) -> int:
        """0 if there is none."""
        name = next((name for name in names if name in self.fields), "")
        if (spelling := self.scalar(name)) is None:
            return 0
        number = number_in(spelling)
        if number is None or number.denominator != 1 or not 0 < number < 2**62:
            raise self.sheet.rejection(None, f"{name!r} must be a positive whole number")
        return int(number)

    def stated(self, names: Collection[str]) -> dict[str, Fraction]:
        """Takes the numbers under these keys, and notes all keys that remain."""
        found, unused = {}, []
        for name, value in self.fields.items():
            spelling = self.sheet.spelling(value[0]) if self._is_scalar(value) else ""
            if name in names and (number := number_in(spelling)) is not None:
                found[name] = number
            elif any(piece.kind == ROWS for piece in value) and spelling.lower() != "false":
                unused.append(quoted(name))
        if unused:
            self.notes.append(f"not used: {', '.join(unused[:5])}{', ...' * (len(unused) > 5)}")
        return found

    def take_title(self, first_word: str) -> list[str] | None:
        for piece in self.titles:
            if (words := tokens_of(self.sheet.spelling(piece)))[:1] == [first_word]:
                self.titles.remove(piece)
                return words
        return None

    def require_only_rows(self) -> None:
        """Call it once the comments of a format, if it has any, are out of `rows`."""
        for piece in self.rows:
            if piece.kind != ROWS:
                raise self._no_number(piece)
        width = self.rows[-1].width if self.rows else 0
        for piece in self.titles:
            if self._may_be_data(tokens_of(self.sheet.spelling(piece)), width):
                raise self._no_number(piece, "; if the line is a title, put # before it")
        if self.titles and self.rows and self.rows[0].flags & COMMAS:
            header = self.sheet.spelling(self.titles[-1])
            if " " not in header and len(tokens_of(header)) > max(1, width):
                fault = (
                    f"the header has {len(tokens_of(header))} names, but a row has {width} entries"
                )
                raise self.sheet.rejection(self.titles[-1].line, fault)

    def _sort(self, pieces: list[Piece], table_keys: Sequence[str]) -> list[Piece]:
        """Fills `fields`, and returns the pieces that belong to no key."""
        bare: list[Piece] = []
        key, name, value = None, "", bare
        for piece in pieces:
            if piece.kind == KEY and piece.depth <= self.key_depth:
                name = self.sheet.spelling(piece)
                name = name if len(name) == 1 else name.lower()
                if self.fields.get(name) and (
                    name in self._known or self._has_table(self.fields[name])
                ):
                    raise self.sheet.rejection(piece.line, f"found {quoted(name)} a second time")
                key, value = piece, []
                self.fields[name] = value
                continue
            if key and not self._belongs(piece, key, name, value, name in table_keys):
                key, value = None, bare
            value.append(piece)
        return bare

    def _belongs(
        self, piece: Piece, key: Piece, name: str, value: list[Piece], is_table: bool
    ) -> bool:
        if self.key_depth:
            return piece.lowest >= key.depth
        if piece.line == key.line or piece.lowest > 0:
            return True
        if not value:  # Any other key above rows is merely their title.
            return name in self._known or piece.depth > 0
        is_ended = value[0].line == key.line and (self._is_scalar(value) or value[0].kind == WORDS)
        return not is_ended and (is_table or value[0].line != key.line)

    def _choose_table(self, bare: list[Piece], table_keys: Sequence[str]) -> list[Piece]:
        start = next((at for at, p in enumerate(bare) if p.kind != WORDS or p.depth), len(bare))
        self.titles, bare = bare[:start], bare[start:]
        others = {
            name: value
            for name, value in self.fields.items()
            if self._has_table(value) and (name in table_keys or name not in self._known)
        }
        if bare and (others or self.key_depth):
            name = next(iter(others or self.fields), "")
            raise self.sheet.rejection(
                bare[0].line, f"found data both here and under the key {quoted(name)}"
            )
        if bare or not self.fields:
            return bare
        named = [key for key in table_keys if key in others] or [
            key for key in table_keys if key in self.fields
        ]
        if not named and (len(others) != 1 or not next(iter(others)).isidentifier()):
            raise self.sheet.rejection(None, f"wanted the key {' or '.join(map(repr, table_keys))}")
        self.key = (named or list(others))[0]
        return self.fields.pop(self.key)

    def _is_scalar(self, value: list[Piece]) -> bool:
        rows = [piece for piece in value if piece.kind == ROWS]
        if (
            len(rows) != 1
            or value[0].kind != ROWS
            or rows[0].rows > 1
            or rows[0].depth > self.key_depth + 1
        ):
            return False
        return rows[0].width == 1 or len(tokens_of(self.sheet.spelling(rows[0], 100))) == 1

    def _has_table(self, value: list[Piece]) -> bool:
        is_text = any(
            p.kind == WORDS and p.depth == 0 and p.line == value[0].line for p in value[:2]
        )
        return any(p.kind == ROWS for p in value) and not is_text and not self._is_scalar(value)

    def _may_be_data(self, tokens: list[str], width: int) -> bool:
        """Whether a line is a row with a slip in it, or rows behind a label."""
        if not tokens:
            return False
        first, are_numbers = tokens[0], [number_in(each) is not None for each in tokens]
        count = sum(are_numbers)
        if count and all(are_numbers[-count:]) and (not width or count % width == 0):
            return True
        if abs(len(tokens) - width) <= 1 and 2 * count >= len(tokens):
            return True
        if not first[0].isalpha() and any(letter.isdigit() for each in tokens for letter in each):
            return True
        letters = "0123456789" + "IXYZ_ixyz" * (self.sheet.grammar.has_paulis and len(tokens) == 1)
        return first.lower() in _NO_NUMBERS or 2 * sum(map(letters.__contains__, first)) > len(
            first
        )

    def _no_number(self, piece: Piece, advice: str = "") -> Rejection:
        spelling = self.sheet.spelling(piece)
        token = (tokens_of(spelling) or [spelling])[0]
        wanted = "I, X, Y or Z" if self.sheet.grammar.has_paulis else "a finite number"
        if token == "...":
            advice = "; the array was shortened when it was printed"
        return self.sheet.rejection(
            piece.line, f"found {quoted(token)}, but wanted {wanted}{advice}"
        )


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def number_in(spelling: str) -> Fraction | None:
    with suppress(ValueError):
        return Fraction(*exact.ratio(spelling))
    return None
