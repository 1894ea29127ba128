import pytest

from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "ds-pace2025"
INSTANCE = text("p ds 5 4 / 1 2 / 3 2 / 3 4 / 4 5")


@pytest.mark.parametrize(
    "answer", ["2 / 2 / 4", "c size / 2 /  / 4 / c / 1", "2 / 2 / 4 / 2", "2\r2 \r\t+4"]
)
def test_value(answer):
    assert value_of(TASK, INSTANCE, text(answer)) == 2


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("2 / 2 / 3", "vertex 5 is not chosen and has no chosen neighbour"),
        ("1 / 2 / 4", "line 1: found the count 1, but 2 distinct vertices follow"),
        ("3 / 2 / 4 / 2", "found the count 3, but 2 distinct"),
        ("3 / 2 / 4 / 6", "line 4: found '6', wanted a vertex (1 to 5)"),
        ("2 / 2 4", "wanted the end of the line"),
        ("2 2 / 4", "wanted the end of the line"),
        ("-2 / 2 / 4", "wanted the number of chosen vertices"),
        ("", "wanted the number of chosen vertices"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


@pytest.mark.parametrize("size", [3, 63, 64, 65, 128])
def test_an_isolated_vertex_must_be_chosen(size):
    star = [f"1 {leaf}" for leaf in range(2, size)]
    instance = text(" / ".join([f"p ds {size} {len(star)}", *star]))
    assert value_of(TASK, instance, text(f"2 / 1 / {size}")) == 2
    assert_invalid(TASK, instance, text("1 / 1"), f"vertex {size} is not chosen")


def test_a_cut_instance_is_broken():
    assert_broken(TASK, text("p ds 3 2 / 1 2"), "wanted 2 edges, not 1")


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
