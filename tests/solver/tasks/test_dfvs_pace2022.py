import pytest

from tests.solver.kit import assert_broken, assert_invalid, text, value_of

TASK = "dfvs-pace2022"
INSTANCE = text("% first / 6 7 0 / 2 / 3 / % between / 1 4 6 /  / 3 / 5")


def test_value():
    assert value_of(TASK, INSTANCE, text("3")) == 1
    assert value_of(TASK, INSTANCE, text(" +6 \r /  / 01")) == 2


def test_an_acyclic_graph_needs_nothing_and_may_lack_its_last_lines():
    assert value_of(TASK, text("5 4 0 / 2 3 / 5 / 5"), b"") == 0


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("1", "the cycle 3 -> 6 -> 5 -> 3 remains"),
        ("5", "the cycle 1 -> 2 -> 3 -> 1 remains"),
        ("3 / 3", "line 2: vertex 3 is listed twice"),
        ("3 / 7", "wanted a vertex (1 to 6)"),
        ("3 / 0", "found '0'"),
        ("3 / -1", "found '-1'"),
        ("1 5", "wanted the end of the line"),
        ("% comment / 3", "found '%'"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_short_cycles():
    assert_invalid(TASK, text("2 2 0 / 2 / 1"), b"", "1 -> 2 -> 1")
    assert_invalid(TASK, text("2 1 0 /  / 2"), b"", "2 -> 2")


def test_a_long_cycle_needs_no_deep_stack():
    size = 300_000
    instance = text(" / ".join(map(str, [f"{size} {size} 0", *range(2, size + 1), 1])))
    assert_invalid(TASK, instance, b"", "12 -> ... remains")
    assert value_of(TASK, instance, b"%d" % size) == 1


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("2 2 0 / 2", "line 1: found 1 neighbours in the lists, wanted 2"),
        ("2 1 0 / 3", "wanted a vertex (1 to 2)"),
        ("3000000000 0 0", "(0 to 100000000)"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


@pytest.mark.parametrize(("name", "size"), [("e_001", 228), ("h_001", 3683)])
def test_published_answers(shared_data, name, size):
    folder = shared_data / "solver" / TASK
    assert value_of(TASK, folder / name, folder / f"{name}_solution") == size
