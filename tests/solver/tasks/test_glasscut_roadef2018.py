import pytest

from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "glasscut-roadef2018"
LIMITS = {
    "nPlates": 2,
    "widthPlates": 100,
    "heightPlates": 50,
    "min1Cut": 40,
    "max1Cut": 40,
    "min2Cut": 30,
    "minWaste": 5,
}
BATCH = "0;20;40;0;1 / 1;25;25;0;2"
# Item 0 is a whole row, and item 1 is trimmed. Every limit is met with equality.
ROWS = [
    "0;0;0;0;100;50;-2;0;",
    "0;1;0;0;40;50;-2;1;0",
    "0;2;0;0;40;20;0;2;1",
    "0;3;0;20;40;30;-2;2;1",
    "0;4;0;20;25;30;-2;3;3",
    "0;5;0;20;25;25;1;4;4",
    "0;6;0;45;25;5;-1;4;4",
    "0;7;25;20;15;30;-1;3;3",
    "0;8;40;0;60;50;-3;1;0",
]
WASTE = 25 * 5 + 15 * 30
NO_RESIDUAL = "0;8;40;0;60;50;-1;1;0"


def instance(batch=BATCH, defects="", **limits):
    return (
        text(f"ITEM_ID;LENGTH_ITEM;WIDTH_ITEM;STACK;SEQUENCE / {batch}"),
        text(f"DEFECT_ID;PLATE_ID;X;Y;WIDTH;HEIGHT / {defects}"),
        text(" / ".join(["NAME;VALUE", *(f"{k};{v}" for k, v in (LIMITS | limits).items())])),
    )


def pattern(*changes):
    """The valid pattern, with rows replaced or added by their NODE_ID."""
    rows = {row.split(";")[1]: row for row in [*ROWS, *changes]}
    return text(" / ".join(["PLATE_ID;NODE_ID;X;Y;WIDTH;HEIGHT;TYPE;CUT;PARENT", *rows.values()]))


@pytest.mark.parametrize(
    ("changes", "more_waste"),
    [
        ([], 0),
        ([NO_RESIDUAL], 0),
        (["0;7;40;0;60;50;-1;1;0", "0;8;25;20;15;30;-1;3;3"], 3000),
        ([NO_RESIDUAL, "1;9;0;0;100;50;-2;0;"], 8000),
        ([NO_RESIDUAL, "1;9;0;0;100;50;-1;0"], 8000),
        (["0;4;0;20;25;25;1;4;5", "0;5;0;20;25;30;-2;3;3", "0;6;0;45;25;5;-1;4;5"], 0),
        (['0;2; 0.0 ;"0";40,0;20.00;+0;2;1;', ";;;;;;;;"], 0),
    ],
)
def test_valid_patterns(changes, more_waste):
    assert value_of(TASK, instance(), pattern(*changes)) == WASTE + more_waste


def test_a_row_without_node_id_takes_a_position():
    answer = text(
        "HEADER / 0;0;0;0;100;50;-2;0 / ; / 0;2;0;0;40;50;-2;1;0 / 0;3;0;0;40;50;7;2;2 / "
        "0;4;40;0;60;50;-3;1;0"
    )
    assert value_of(TASK, instance("7;50;40;3;1"), answer) == 0


@pytest.mark.parametrize("separator", [b",", b"\t"])
def test_other_separators_and_no_headers(separator):
    *files, answer = (
        f.partition(b"\n")[2].replace(b";", separator) for f in (*instance(), pattern())
    )
    assert value_of(TASK, tuple(files), answer) == WASTE


def test_a_header_in_another_order_is_not_misread():
    batch, defects, limits = instance()
    swapped = batch.replace(b"STACK;SEQUENCE", b"SEQUENCE;STACK")
    assert_broken(TASK, (swapped, defects, limits), "STACK in column 5, wanted it in column 4")
    assert_broken(TASK, (batch, defects.replace(b"X;Y", b"Y;X"), limits), "X in column 4")


def test_parameters_go_by_name_or_else_by_position():
    batch, defects, limits = instance()
    header, *rows = limits.splitlines()
    for other in (b"\n".join([header, *reversed(rows)]), limits.upper()):
        assert value_of(TASK, (batch, defects, other), pattern()) == WASTE


@pytest.mark.parametrize(
    "defect", ["0;0;25;20;15;30", "0;0;0.0;45.0;25.0;5.0", "0;0;99;49;9;9", "0;1;1;1;1;1"]
)
def test_defects_may_fill_a_waste_or_pass_the_edge(defect):
    assert value_of(TASK, instance(defects=defect), pattern()) == WASTE


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"min1Cut": 41}, "node 1 is a strip of width 40, wanted 41 to 40"),
        ({"max1Cut": 39}, "node 1 is a strip of width 40, wanted 40 to 39"),
        ({"min2Cut": 31}, "node 3 is a row of height 30, wanted at least 31"),
        ({"minWaste": 6}, "line 8: node 6 is a waste of 25 by 5, wanted at least 6"),
        ({"widthPlates": 101}, "found '100', wanted a plate's WIDTH (101)"),
        ({"heightPlates": 51}, "found '50', wanted a plate's HEIGHT (51)"),
        ({"batch": "1;25;25;0;1 / 0;20;40;0;2"}, "cuts item 0 before item 1"),
        ({"batch": BATCH + " / 2;9;9;1;1"}, "item 2 is not cut"),
        ({"batch": "0;20;40;0;1"}, "is item 1, which the batch does not list"),
        ({"batch": "0;25;32;0;1 / 1;25;25;0;2"}, "measures 40 by 20, but item 0 is 25 by 32"),
        ({"defects": "0;0;24;44;1;1"}, "node 5 is an item, and holds the defect at (24, 44)"),
        ({"defects": "0;0;39;30;2;1"}, "node 1 ends in a cut through the defect at (39, 30)"),
        ({"defects": "0;0;24;47;2;1"}, "node 4 ends in a cut through"),
        ({"defects": "0;1;1;1;1;1 / 1;0;1;1;1;1"}, "node 2 is an item, and holds"),
    ],
)
def test_each_rule_of_the_instance_alone(changes, reason):
    assert_invalid(TASK, instance(**changes), pattern(), reason)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        (["0;2;0;0;40;19;0;2;1"], "node 3 starts at 20, wanted 19"),
        (["0;7;25;20;14;30;-1;3;3"], "node 7 ends at 39, wanted its parent's end, 40"),
        (["0;7;25;20;16;30;-1;3;3"], "node 7 ends at 41"),
        (["0;7;25;20;15;29;-1;3;3"], "node 7 spans 20 to 49, wanted its parent's 20 to 50"),
        (["0;7;25;20;15;30;-1;1;3"], "node 7 has CUT 1, wanted 3"),
        (["0;7;25;20;15;30;1;3;3"], "node 7 cuts item 1 a second time"),
        (["0;7;25;20;0;30;-1;3;3"], "wanted WIDTH (1 to"),
        (["0;7;4294967321;20;15;30;-1;3;3"], "wanted X (0 to"),
        (["0;7;25x;20;15;30;-1;3;3"], "found '25x', wanted X"),
        (["0;7;25;20;15;30;-1;3;2"], "has the parent 2, which is no branch"),
        (["1;7;25;20;15;30;-1;3;3"], "wanted the current PLATE_ID (0)"),
        (["0;6;0;45;25;5;-2;4;4", NO_RESIDUAL, "0;9;0;45;25;5;-1;5;6"], "wanted CUT (1 to 4)"),
        (["0;7;25;20;15;30;-3;3;3"], "node 7 is the residual, but not the last row"),
        (["0;7;40;0;60;50;-1;1;0", "0;8;25;20;15;30;-3;3;3"], "its CUT is not 1"),
        (["1;9;0;0;100;50;-2;0;"], "node 8 is the residual, but not the last row"),
        (["0;8;40;0;56;50;-1;1;0", "0;9;96;0;4;50;-3;1;0"], "residual of width 4"),
        ([NO_RESIDUAL, "2;9;0;0;100;50;-2;0;"], "wanted the next PLATE_ID (1)"),
        ([NO_RESIDUAL, "1;10;0;0;100;50;-2;0;"], "wanted the row's position as NODE_ID (9)"),
        ([NO_RESIDUAL, "1;9;0;0;100;50;-2;0;", "2;10;0;0;100;50;-2;0;"], "only 2 plate(s)"),
        (["0;0;0;0;100;50;-2;0;0"], "wanted the first plate's root"),
    ],
)
def test_each_rule_of_the_tree_alone(changes, reason):
    assert_invalid(TASK, instance(), pattern(*changes), reason)


def test_a_trim_makes_two_pieces_at_most():
    answer = pattern("0;6;0;45;25;2;-1;4;4", "0;8;0;47;25;3;-1;4;4", "0;9;40;0;60;50;-3;1;0")
    assert_invalid(TASK, instance(minWaste=1), answer, "node 4 is trimmed into 3 pieces")


@pytest.mark.parametrize(
    ("kind", "reason"), [(-2, "node 6 is a branch without children"), (-4, "wanted TYPE (-3 to")]
)
def test_no_type_hides_a_sliver(kind, reason):
    assert_invalid(TASK, instance(minWaste=6), pattern(f"0;6;0;45;25;5;{kind};4;4"), reason)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        (["0;0;100;0;100;50;-2;0;"], "wanted a plate's X (0)"),
        (["0;0;0;50;100;50;-2;0;"], "wanted a plate's Y (0)"),
        (["0;0;0;0;100;50;-2;1;"], "wanted a plate's CUT (0)"),
        (["0;0;0;0;100;50;0;0;"], "wanted a plate's TYPE"),
        (["0;0;0;0;100;50;-1;0;"], "has the parent 0, which is no branch"),
        ([NO_RESIDUAL, "1;9;0;0;100;50;-2;0;", "1;10;0;0;40;20;0;2;1"], "no node of its plate"),
        ([NO_RESIDUAL, "0;9;0;0;9;9;-2;2;10", "0;10;0;0;9;9;-2;1;9"], "node 10 has CUT 1"),
    ],
)
def test_a_tree_cannot_leave_its_plate(changes, reason):
    assert_invalid(TASK, instance(), pattern(*changes), reason)


def test_broken_instance():
    assert_broken(TASK, instance(BATCH + " / 0;9;9;1;1"), "item 0 is listed twice")
    assert_broken(TASK, instance("0;1,020;40;0;1"), "found '1,020', wanted LENGTH_ITEM")
    assert_broken(TASK, instance("0;20;40"), "found nothing in column 4, wanted STACK")
    assert_broken(TASK, instance(defects="0;0;1;1;0.5;1"), "wanted WIDTH (1 to")
    assert_broken(TASK, (*instance()[:2], b"NAME;VALUE\nnPlates;1"), "found 1 parameters")


def test_published_values(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        batch = folder / row["instance"].split(",")[0]
        assert value_of(TASK, batch, folder / row["answer"]) == int(row["published_value"])
