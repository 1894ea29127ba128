from itertools import accumulate

import pytest

from tcsexam_fast import load_instance
from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "jsplib-jssp"
INSTANCE = text("2 2 / 0 4 1 2 / 1 5 0 3")
WITH_INSTANT = text("2 1 / 0 4 / 0 0")


@pytest.mark.parametrize(
    ("instance", "answer", "makespan"),
    [
        (INSTANCE, "0 5 / 0 5", 8),
        (INSTANCE, "10 15 / 10 15", 18),
        (INSTANCE, "# best / +0 5 /  / -- next / 0 5 / makespan 3", 8),
        (INSTANCE, f"0 5 / 0 {2**63 - 4}", 2**63 - 1),
        (WITH_INSTANT, "1 / 1", 5),
        (WITH_INSTANT, "1 / 5", 5),
        (text("1 2 / 0 1 0 2 / +++ end +++"), "0 1", 3),
    ],
)
def test_valid_schedule(instance, answer, makespan):
    assert value_of(TASK, instance, text(answer)) == makespan


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("0 5 / 0 4", "line 2: operation 1 of job 1 (4 to 7) starts before the previous one ends"),
        ("0 4 / 0 5", "machine 1 runs operation 0 of job 1 (0 to 5) and operation 1 of job 0"),
        ("0 5", "found the end of the file, wanted row 2 of 2"),
        ("0 5 / 0 5 / 8", "line 3: found '8', wanted no more than 2 rows"),
        ("0 / 5 0 5", "found the end of the line, wanted a start time"),
        ("0 5 0 5", "wanted the end of the line"),
        ("0 5 # first / 0 5", "found '#'"),
        ("-1 5 / 0 5", "found '-1', wanted a start time"),
        ("0 5.0 / 0 5", "found '5.0'"),
        (f"0 5 / 0 {2**63 - 3}", "wanted a start time (0 to"),
        (f"0 5 / 0 {2**64 + 5}", "wanted a start time (0 to"),
        (f"{2**64} 0 / 0 5 / 0 5", "line 1"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_an_instant_may_not_lie_inside_an_operation():
    assert_invalid(TASK, WITH_INSTANT, text("1 / 3"), "at once")


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("1 1 / 1 5", "wanted a machine (0)"),
        ("1 1 / 0 -5", "wanted a duration"),
        ("100000 20000 / 0 5", "the end of the file"),
        ("1 1 / 0 5 / 0 5", "wanted no number after the last job"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


def test_solvers_do_not_see_a_heading():
    assert load_instance(TASK, b"# two jobs\n" + INSTANCE)._checker.for_solver() == INSTANCE
    assert load_instance(TASK, INSTANCE)._checker.for_solver() is None


def test_public_instances_load(shared_data):
    folder, rows = published(shared_data, TASK)
    for path in (folder / row["instance"] for row in rows):
        if path.name == "bel00.txt":  # Its jobs differ in length, which is another format.
            assert_broken(TASK, path, "the end of the file")
            continue
        jobs = [line.split() for line in path.read_text().splitlines() if line[:1] not in "#"][1:]
        end, answer = 0, ""
        for job in jobs:
            *starts, end = accumulate(map(int, job[1::2]), initial=end)
            answer += " ".join(map(str, starts)) + "\n"
        assert value_of(TASK, path, answer.encode()) == end
