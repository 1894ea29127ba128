"""How the terminal and the report spell lists, numbers and untrusted text."""

from collections.abc import Sequence

_MAX_NAMED = 5


def printable(text: object) -> str:
    """The text, with whatever could steer a terminal or reorder a line spelt out."""
    letters = str(text)
    if letters.isprintable():
        return letters
    return "".join(
        letter if letter.isprintable() or letter == "\n" else ascii(letter)[1:-1]
        for letter in letters
    )


def some(items: Sequence[str]) -> str:
    more = f" and {len(items) - _MAX_NAMED} more" if len(items) > _MAX_NAMED else ""
    return "; ".join(items[:_MAX_NAMED]) + more


def number(value: float | None) -> str:
    return "-" if value is None else str(value) if isinstance(value, int) else f"{value:.12g}"


def fixed(value: float | None, places: int = 3) -> str:
    return "-" if value is None else f"{value:.{places}f}"
