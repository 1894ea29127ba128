"""No token of an instance or an answer is dropped or guessed."""

from random import Random

import pytest
from hypothesis import settings

from tcsexam_fast import check
from tests.solver.kit import SOLVER_TASKS, own_format_verdict, plain_value, small
from tests.tokens import single_changes


@pytest.mark.parametrize("task", SOLVER_TASKS)
def test_one_changed_token_is_refused_or_read_as_the_plain_checker_reads_it(task):
    made, random = small(task, 0), Random(task)
    files, refusals = [*made.files, *made.answer], 0
    for position, content in enumerate(files):
        for changed in single_changes(random, content, 6 * settings().max_examples):
            given = [*files[:position], changed, *files[position + 1 :]]
            instance, answer = tuple(given[: len(made.files)]), tuple(given[len(made.files) :])
            verdict = check(task, instance, answer)
            if verdict.ok and "read as" in verdict.reason:
                verdict = own_format_verdict(task, instance, answer)
            if not verdict.ok:
                assert verdict.reason
                refusals += 1
            elif "read as" not in verdict.reason:
                assert verdict.value == plain_value(task, instance, answer), (verdict, changed)
    assert refusals > 0
