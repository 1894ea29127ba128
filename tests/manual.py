"""Reads the manual, so that tests can run its examples."""

import re

from tests.cli import ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def section(name, heading):
    """One that has a heading of the second level."""
    (text,) = re.findall(rf"^## {heading}\n(.*?)(?=^## |\Z)", page(name), re.MULTILINE | re.DOTALL)
    return text


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
