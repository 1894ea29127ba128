from itertools import islice

import pytest

from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "scp-orlib"
INSTANCE = text("3 4 / 2 3 4 1 / 2 1 3 / 2 2 3 / 2 2 4")


def test_spare_columns_are_paid_for():
    assert value_of(TASK, INSTANCE, b"4 3") == 5
    assert value_of(TASK, INSTANCE, "1\u20032 4".encode()) == 6


def test_a_leading_count_is_a_column():
    assert value_of(TASK, INSTANCE, text("2 / 4 3")) == 8
    assert_invalid(TASK, INSTANCE, text("2 / 1 2"), "column 2 is chosen twice")


def test_costs_do_not_wrap():
    most = 2**63 - 1
    assert value_of(TASK, text(f"1 2 / {most} {most} / 1 1"), b"1 2") == 2 * most


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("1 4", "no chosen column covers row 2"),
        ("3", "no chosen column covers row 3"),
        ("4 3 / 4", "line 2: column 4 is chosen twice"),
        ("4 3 0", "found '0', wanted a column (1 to 4)"),
        ("4 3 4294967297", "wanted a column (1 to 4)"),
        ("4 3.0", "wanted a column (an integer)"),
        ("", "found the end of the file, wanted a column"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("2000000000 2000000000 / 1", "the end of the file, wanted a cost"),
        ("2000000000 1 / 1 / 2000000000 1", "the end of the file, wanted a column"),
        ("1 2 / 1 1 / 40 " + "1 " * 20 + "3 " + "1 " * 50, "found '3', wanted a column (1 to 2)"),
        ("1 1 / 1 / 1 1 / 1", "wanted the end of the file"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


def transposed(content):
    numbers = map(int, content.split())
    num_rows, num_columns = islice(numbers, 2)
    costs, rows = [], [[] for _ in range(num_rows)]
    for column in range(1, num_columns + 1):
        costs.append(next(numbers))
        for row in islice(numbers, next(numbers)):
            rows[row - 1].append(column)
    lines = [[num_rows, num_columns], costs, *([len(row), *row] for row in rows)]
    return "\n".join(" ".join(map(str, line)) for line in lines).encode()


def test_public_instances_load(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        content = (folder / row["instance"]).read_bytes()
        if row["instance"].startswith("rail"):  # It lists columns, which is another format.
            assert_broken(TASK, content, "wanted")
            content = transposed(content)
        _, count, *rest = map(int, content.split())
        everything = " ".join(map(str, range(1, count + 1))).encode()
        assert value_of(TASK, content, everything) == sum(rest[:count])
