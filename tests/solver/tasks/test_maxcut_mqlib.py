import pytest

from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "maxcut-mqlib"
INSTANCE = text("# first / 4 4 / 1 2 3 / # between / 2 3 -1.5 # remark / 3 4 25e-2 / 1 4 +1")


@pytest.mark.parametrize(
    ("answer", "value"), [("0 1 0 1", 2.75), ("1 1 1 1", 0), ("0 / 0 / 1 / 0", -1.25)]
)
def test_value(answer, value):
    assert value_of(TASK, INSTANCE, text(answer)) == value


@pytest.mark.parametrize(
    ("weights", "value"),
    [
        ("1e17 1 -1e17", 0),
        ("1e17 -1e17 1", 1),
        ("0.1 0.2", 0.3),
        ("1234567890123456", 1234567890120000),
        ("1 16777217 0.5", 16777218.5),
        ("1e300 1e300", 2e300),
    ],
)
def test_doubles_are_added_in_file_order_and_rounded(weights, value):
    edges = [f"1 2 {weight}" for weight in weights.split()]
    assert value_of(TASK, text(" / ".join([f"2 {len(edges)}", *edges])), b"0 1") == value


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("0 / 1 / 2 / 0", "line 3: found '2', wanted a vertex's side (0 to 1)"),
        ("0 1 -1 0", "found '-1'"),
        ("0 1 0.5 0", "found '0.5'"),
        ("0 1 1", "found the end of the file"),
        ("0 1 1 0 / 0 1 1 0", "line 2: found '0', wanted the end of the file"),
        ("# comment / 0 1 1 0", "found '#'"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("2 1 / 1 1 5", "joins vertex 1 to itself"),
        ("2 1 / 1 3 5", "wanted a vertex (1 to 2)"),
        ("2 1 / 1 2", "wanted a weight"),
        ("2 1 / 1 2 nan", "wanted a weight"),
        ("2 2 / 1 2 1e308 / 1 2 1e308", "more than a double holds"),
        ("2 2000000000 / 1 2 5", "wanted 2000000000 edges, not 1"),
        ("2 1 / 1 2 5 / 1 2 5", "wanted the end of the file after 1 edges"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


def test_published_cuts(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        instance = folder / row["instance"]
        if row["answer"] == "-":
            size = next(
                int(line.split()[0]) for line in instance.read_text().splitlines() if line[0] != "#"
            )
            assert value_of(TASK, instance, b"0 " * size) == 0
        else:
            sides = (folder / row["answer"]).read_bytes().split()[1::2]
            answer = b" ".join(b"%d" % (int(side) - 1) for side in sides)
            assert value_of(TASK, instance, answer) == int(row["published_value"])
