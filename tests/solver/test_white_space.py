"""Where upstream reads an answer as text, more than blanks and LF divide it."""

import re

import pytest

from tcsexam_fast import check
from tests.solver.kit import generated

SPLIT_AS_PYTHON_DOES = [
    "ahc058-atcoder",
    "bpp-bpplib",
    "christmas-tree-ahc041",
    "cvrp-cvrplib",
    "qap-qaplib",
    "scp-orlib",
]


def assert_same_verdict(task, change):
    made = generated(task)
    expected = check(task, made.files, made.answer)
    assert expected.ok
    output, *attachments = made.answer
    assert check(task, made.files, (change(output), *attachments)) == expected


@pytest.mark.parametrize("task", SPLIT_AS_PYTHON_DOES)
@pytest.mark.parametrize("blank", ["\x1f", "\u00a0", "\u3000"])
def test_any_unicode_blank_ends_a_word(task, blank):
    assert_same_verdict(task, lambda output: re.sub(rb" |(?=\n)", blank.encode(), output))
