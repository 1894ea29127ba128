"""Writes XML whose names and values need no escaping."""

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def leaf(tag: str, text: object = None, /, **attributes: object) -> str:
    """An element on one line: empty, or with a text."""
    start = _start(tag, attributes)
    return f"<{start}/>\n" if text is None else f"<{start}>{text}</{tag}>\n"


def group(tag: str, /, *children: str, **attributes: object) -> str:
    """An element around others, which are indented."""
    inside = "".join(children).replace("\n", "\n  ")
    return f"<{_start(tag, attributes)}>\n  {inside}"[:-2] + f"</{tag}>\n"


def document(root: str) -> bytes:
    return (DECLARATION + root).encode()


def _start(tag: str, attributes: dict[str, object]) -> str:
    return tag + "".join(f' {name}="{value}"' for name, value in attributes.items())
