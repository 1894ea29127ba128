"""What the manual shows is kept for good. surface.txt is the record of it."""

import inspect

import pytest

import tcsexam_fast as tf
from tcsexam_fast._cli import commands, parser_of
from tests.cli import ROOT
from tests.core import surface

ONLY_FLAGS = {"help", "json", "batch", "statistics", "param"}


@pytest.fixture(scope="module")
def present():
    return surface.present()


def listed(pairs):
    return "".join(f"\n  {owner}: {item}" for owner, item in sorted(pairs))


def test_nothing_public_has_gone(present):
    gone = surface.recorded() - present
    assert not gone, f"users rely on these, so bring them back:{listed(gone)}"


def test_everything_that_the_manual_shows_is_recorded(present):
    """A new task needs no entry in any list."""
    unrecorded = surface.shown(present) - surface.recorded()
    new = {pair for pair in unrecorded if pair[0] not in ("tasks", "families")}
    advice = (
        "take these out of the manual, or keep them for good with `python -m tests.core.surface`"
    )
    assert not new, f"{advice}:{listed(new)}"


@pytest.mark.parametrize("command", commands())
def test_a_command_is_a_function_with_its_flags_as_keywords(command):
    functions = [getattr(tf, command.replace("-", "_"))]
    functions += [tf.check_batch] if command == "check" else []
    keywords = {n: p for each in functions for n, p in inspect.signature(each).parameters.items()}
    for action in parser_of(command)._actions:
        if action.option_strings and action.dest not in ONLY_FLAGS:
            default = keywords[action.dest].default
            assert action.required == (default is inspect.Parameter.empty), action.dest
            assert action.default in (None, default), action.dest


def test_the_manual_names_every_function_class_flag_and_variable(present):
    reference = (ROOT / "docs/python.md").read_text()
    assert [n for n in tf.__all__ if f"`{n}(" not in reference and f"`{n}`" not in reference] == []
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    words = {item for _, item in present if item.startswith(("--", "TCSEXAM_")) and "=" not in item}
    assert [word for word in words if word not in manual] == []
