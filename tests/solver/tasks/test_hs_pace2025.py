import pytest

from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "hs-pace2025"
INSTANCE = text("p hs 6 4 / 1 2 2 / c between / 3 4 5  / 5 / 1 2")


def test_a_repeated_vertex_counts_once():
    assert value_of(TASK, INSTANCE, text("2 / 5 / 1 / 5")) == 2


def test_a_vertex_in_no_set_is_charged():
    assert value_of(TASK, INSTANCE, text("3 / 5 / 1 / 6")) == 3


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("2 / 1 / 4", "set 3, {5}, has no chosen vertex"),
        ("1 / 5", "set 1, {1, 2, 2}, has no chosen vertex"),
        ("1 / 1 / 5", "found the count 1, but 2 distinct"),
        ("3 / 1 / 5 / 7", "wanted a vertex (1 to 6)"),
        ("2 / 1 5", "wanted the end of the line"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_a_huge_set_is_checked_and_named_briefly():
    size = 200_000
    instance = text(f"p hs {size} 1 / " + " ".join(map(str, range(1, size + 1))))
    assert value_of(TASK, instance, text(f"1 / {size}")) == 1
    assert_invalid(TASK, instance, b"0", "11, 12, ...}")


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("p hs 2 2000000000 / 1", "wanted 2000000000 sets, not 1"),
        ("p hs 2 1 / 1 / 2", "wanted the end of the file after 1 sets"),
        ("p hs 2 1 / 1 3", "wanted a vertex (1 to 2)"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


def test_published_answers(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        instance = folder / row["instance"]
        if row["answer"] == "-":
            header = next(line for line in instance.read_text().splitlines() if line[0] == "p")
            size = int(header.split()[2])
            everything = text(" / ".join(map(str, [size, *range(1, size + 1)])))
            assert value_of(TASK, instance, everything) == size
        else:
            assert value_of(TASK, instance, folder / row["answer"]) == int(row["published_value"])
