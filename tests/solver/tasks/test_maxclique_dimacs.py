from itertools import combinations

import pytest

from tests.solver.kit import assert_invalid, published, text, value_of

TASK = "maxclique-dimacs"
INSTANCE = text("p edge 5 8 / e 2 1 / e 1 3 / e 3 2 / e 3 4 / e 4 3 / e 3 4 / e 1 4 / e 5 5")


@pytest.mark.parametrize(("answer", "value"), [("3 / 3 1 2", 3), ("2 4 3", 2), ("1 5", 1)])
def test_value(answer, value):
    assert value_of(TASK, INSTANCE, text(answer)) == value


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("3 / 2 3 4", "the vertices 2 and 4 are not adjacent"),
        ("4 / 1 2 3 4", "the vertices 2 and 4 are not adjacent"),
        ("2 / 5 5", "vertex 5 is listed twice"),
        ("1 / 6", "found '6', wanted a vertex (1 to 5)"),
        ("0", "wanted the size of the clique (1 to 5)"),
        ("", "wanted the size of the clique"),
        ("4000000000 / 1", "wanted the size of the clique (1 to 5)"),
        ("3 / 1 2", "found the end of the file"),
        ("2 / 1 2 3", "wanted the end of the file"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_any_missing_edge_is_found():
    edges = list(combinations(range(1, 7), 2))
    for missing in edges:
        lines = [f"e {u} {v}" for u, v in edges if (u, v) != missing]
        instance = text(" / ".join(["p edge 6 14", *lines, *lines]))
        assert_invalid(TASK, instance, b"6 6 5 4 3 2 1", "{} and {}".format(*missing))


def test_published_cliques(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        answer = (folder / row["answer"]).read_bytes().replace(b",", b" ")
        assert value_of(TASK, folder / row["instance"], answer) == int(row["published_value"])
