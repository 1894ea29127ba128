import pytest

from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "mr-roadef2012"
MOST = 2**31 - 1


def centre(transient=0, spread=0, needs="0", load=0, balance="0", moves="0 0 0", diagonal=0):
    """Three machines in two neighbourhoods and two locations; service 0 has processes 0 and 1."""
    model = (
        f"2 / {transient} {load} / 0 0 / 3 / 0 0 10 20 5 20 {diagonal} 2 3 / "
        f"0 1 10 20 5 20 4 0 5 / 1 1 10 20 5 20 6 7 0 / 2 / {spread} 0 / 0 {needs} / "
        f"3 / 0 4 1 1 / 0 7 1 20 / 1 4 9 300 / {balance} / {moves}"
    )
    return text(model), text("0 1 0")


@pytest.mark.parametrize(
    ("rules", "answer", "value"),
    [
        ({"load": 3}, "0 1 0", 3 * (3 + 2)),
        ({"balance": "1 0 1 3 2"}, "0 1 0", 2 * (3 * 10 - 20)),
        ({"moves": "2 0 0"}, "0 2 1", 2 * 320),
        ({"moves": "0 5 0"}, "1 2 1", 5 * 2),
        ({"moves": "0 0 2"}, "1 2 0", 2 * (2 + 5)),
        ({"moves": "0 0 1", "diagonal": 9}, "0 1 0", 2 * 9),
        ({"moves": f"0 {MOST} 0"}, "1 2 1", 2 * MOST),
        (
            {"balance": f"1 0 1 {MOST} {MOST}"},
            "0 1 0",
            MOST * ((2 + 3 + 10) * MOST - (10 + 19 + 20)),
        ),
    ],
)
def test_each_cost_alone_and_without_wrapping(rules, answer, value):
    assert value_of(TASK, centre(**rules), text(answer)) == value


@pytest.mark.parametrize(
    ("rules", "answer", "reason"),
    [
        ({"transient": 1}, "1 2 0", "machine 1 needs 11 of resource 0 (7 of it transient)"),
        ({"spread": 2}, "2 1 0", "service 0 runs in 1 location(s), wanted at least 2"),
        ({"needs": "1 0"}, "0 1 2", "service 1 runs in neighbourhood 1 without service 0"),
    ],
)
def test_each_optional_rule_alone(rules, answer, reason):
    assert value_of(TASK, centre(), text(answer)) == 0
    assert_invalid(TASK, centre(**rules), text(answer), reason)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (b"0 1 1", "machine 1 needs 11 of resource 0, above its capacity of 10"),
        (b"0 1 3", "found '3', wanted a process's machine (0 to 2)"),
        (b"0 1 4294967296", "wanted a process's machine (0 to 2)"),
        (b"0 1", "found the end of the file"),
        (b"0 1 0 0", "wanted the end of the file"),
        (b"0 1 0 -", "found '-', wanted the end of the file"),
    ],
)
def test_each_other_rule_alone(answer, reason):
    assert_invalid(TASK, centre(), answer, reason)


def test_conflict_alone():
    model, initial = centre()
    roomy = (model.replace(b" 10 20 5", b" 11 20 5"), initial)
    assert value_of(TASK, roomy, b"0 1 1") == 0
    assert_invalid(TASK, roomy, b"2 2 0", "processes 0 and 1 of service 0 share machine 2")


def test_broken_instance():
    model, initial = centre()
    assert_broken(TASK, (text("1 / 0 1 / 100000 / 0 0 1 1"), initial), "a machine move cost")
    assert_broken(TASK, (model, b"0 1"), "wanted a process's machine")
    assert_broken(TASK, centre(needs="1 2"), "wanted a service (0 to 1)")


def test_published_values(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        files = tuple(folder / name for name in row["instance"].split(","))
        assert value_of(TASK, files, folder / row["answer"]) == int(row["published_value"])
    assert value_of(TASK, folder / "model_a1_1.txt", folder / "assignment_a1_1.txt") == 49528750
