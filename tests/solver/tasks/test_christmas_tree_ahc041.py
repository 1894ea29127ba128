import pytest

from tests.solver.kit import assert_broken, assert_invalid, text, value_of

TASK = "christmas-tree-ahc041"
INSTANCE = text("4 4 2 / 3 10 7 5 / 0 1 / 1 2 / 2 3 / 0 2 / 0 0 / 5 0 / 5 5 / 9 9")


@pytest.mark.parametrize(
    ("answer", "value"),
    [
        ("-1 0 1 -1", 50),
        ("-1 -1 -1 -1", 26),
        ("2 2 3 -1", 59),
        ("0 0 0 0 / -1 0 1 -1", 50),
        ("-1 0 1 -1 -1 / -1 -1\u00a0-1", 26),
    ],
)
def test_the_last_block_gives_the_value(answer, value):
    assert value_of(TASK, INSTANCE, text(answer)) == value


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("-1 0 1 2", "vertex 3 lies at depth 3, wanted at most 2"),
        ("-1 0 1 0", "no edge joins vertex 3 to its parent 0"),
        ("-1 1 -1 -1", "no edge joins vertex 1 to its parent 1"),
        ("1 2 0 -1", "vertex 0 is its own ancestor"),
        ("2 -1 3 2", "vertex 2 is its own ancestor"),
        ("-1 0 1 -1 / -1 0 1 2", "lies at depth 3"),
        ("-1 0 1 -1 -1", "found the end of the file, wanted a parent"),
        ("4 0 0 0 / -1 0 1 -1", "found '4', wanted a parent (-1 to 3)"),
        ("-2 0 1 -1", "found '-2', wanted a parent (-1 to 3)"),
        ("# best / -1 0 1 -1", "wanted a parent (an integer)"),
        ("", "found the end of the file"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_a_long_path_needs_no_recursion_and_its_value_does_not_wrap():
    size, weight = 100_000, 2**31 - 1
    edges = " ".join(f"{vertex - 1} {vertex}" for vertex in range(1, size))
    instance = f"{size} {size - 1} {size} {f'{weight} ' * size} {edges} {'0 0 ' * size}".encode()
    parents = " ".join(map(str, [*range(1, size), -1])).encode()
    assert value_of(TASK, instance, parents) == 1 + weight * size * (size + 1) // 2


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("2000000000 1 1 / 1", "the end of the file, wanted a weight"),
        ("2 1 1 / 1 1 / 0 2 / 0 0 / 1 1", "found '2', wanted a vertex (0 to 1)"),
        ("2 1 1 / 1 1 / 0 1", "the end of the file, wanted a coordinate"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)
