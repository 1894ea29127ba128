"""Where upstream reads an answer as text, more than blanks and LF divide it."""

import re

import pytest

from tcsexam_fast import check
from tests.solver.kit import generated

SPLIT_AS_PYTHON_DOES = [
    "ahc058-atcoder",
    "bpp-bpplib",
    "christmas-tree-ahc041",
    "coloring-dimacs",
    "cvrp-cvrplib",
    "gp-dimacs10",
    "maxclique-dimacs",
    "maxsat-mse",
    "oscm-pace2024",
    "qap-qaplib",
    "scp-orlib",
]
LINES_END_AT_CR = [
    "ahc058-atcoder",
    "ce-pace2021",
    "ds-pace2025",
    "hs-pace2025",
    "maxsat-mse",
    "oscm-pace2024",
]
COMMENTS_END_AT_CR = ["ds-pace2025", "hs-pace2025", "maxsat-mse", "qbf-qbfeval"]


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


@pytest.mark.parametrize("task", LINES_END_AT_CR)
def test_a_lone_cr_ends_a_line_beside_lf(task):
    assert_same_verdict(task, lambda output: output.replace(b"\n", b"\r") + b"\n")


@pytest.mark.parametrize("task", COMMENTS_END_AT_CR)
def test_a_progress_line_does_not_swallow_the_next(task):
    assert_same_verdict(task, lambda output: re.sub(rb"(?m)^", b"c 10%\rc 99%\r", output))
