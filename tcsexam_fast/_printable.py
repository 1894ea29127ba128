"""Makes a stranger's text safe to show."""


def printable(text: object) -> str:
    """The text, with whatever could steer a terminal or reorder a line spelt out."""
    letters = str(text)
    if letters.isprintable():
        return letters
    return "".join(
        letter if letter.isprintable() or letter == "\n" else ascii(letter)[1:-1]
        for letter in letters
    )
