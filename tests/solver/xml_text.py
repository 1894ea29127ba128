"""What the plain checkers of the two XML tasks share."""

from xml.etree import ElementTree


def parse(content):
    try:
        return ElementTree.fromstring(content.decode().lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(error) from None


def text(element, path):
    found = element.findtext(path)
    if found is None:
        raise ValueError(f"no {path}")
    return found.strip()
