import pytest

from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "coloring-dimacs"
INSTANCE = text("p edge 4 4 / e 1 2 / e 2 3 / e 1 3 / e 4 3")


@pytest.mark.parametrize("declared", [1, 3, 10**40])
def test_value_counts_distinct_colours_whatever_is_declared(declared):
    assert value_of(TASK, INSTANCE, b"%d 4 1 2 4" % declared) == 3


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("3 / 1 2 3 3", "the adjacent vertices 4 and 3 both have colour 3"),
        ("3 / 1 2 5 1", "found '5', wanted a vertex's colour (1 to 4)"),
        ("3 / 1 2 0 1", "found '0'"),
        ("3 / 1 2 4294967299 1", "found '4294967299'"),
        ("0 / 1 2 3 1", "found '0', wanted the number of colours"),
        ("3.5 / 1 2 3 1", "found '3.5', wanted the number of colours"),
        ("1 2 3 1", "found the end of the file"),
        ("3 / 1 2 3 1 1", "wanted the end of the file"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_liberties_of_dimacs_files():
    instance = text("c / p col  3  4 / n 1 7 / e 1 1 / e 1 2 5 / e 2 1 /   e 2 3")
    assert value_of(TASK, instance, b"2 1 2 1") == 2
    assert_invalid(TASK, instance, b"2 1 2 2", "vertices 2 and 3")


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("e 1 2", "wanted the header 'p edge n m'"),
        ("p edge 2 1 / e 1", "line 2: found the end of the line, wanted a vertex"),
        ("p edge 2 1 / e 0 1", "found '0', wanted a vertex"),
        ("p edge 2 1 / 1 2", "found '1', wanted an edge line"),
        ("p edge 2 1 / p edge 3 1", "found 'p', wanted an edge line"),
        ("p edge 3000000000 0", "(0 to 100000000)"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


def test_published_colourings(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        instance = folder / row["instance"]
        if row["answer"] == "-":
            size = int(instance.read_text().partition("\np edge")[2].split()[0])
            classes, expected = [str(vertex + 1) for vertex in range(size)], size
        else:
            classes = (folder / row["answer"]).read_text().split()[1:]
            expected = int(row["published_value"])
        colours = {
            int(vertex): colour
            for colour, members in enumerate(classes, 1)
            for vertex in members.split(",")
        }
        answer = " ".join(str(colours[vertex]) for vertex in sorted(colours))
        assert value_of(TASK, instance, text(f"1 / {answer}")) == expected
