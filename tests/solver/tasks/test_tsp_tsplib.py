from random import Random

import pytest

from tcsexam_fast import check
from tests.solver.kit import (
    assert_broken,
    assert_invalid,
    own_format_verdict,
    plain_value,
    published,
    text,
    value_of,
)
from tests.solver.plain.tsp_tsplib import listed_cells

TASK = "tsp-tsplib"
TRIANGLES = [
    f"{half}{diagonal}_{order}"
    for half in ("UPPER", "LOWER")
    for diagonal in ("", "_DIAG")
    for order in ("ROW", "COL")
]


def cities(kind="EUC_2D", points="1 0 0 / 2 3 0 / 3 4 4 / 4 0 2.5", size=4):
    return text(f"DIMENSION: {size} / EDGE_WEIGHT_TYPE : {kind} / NODE_COORD_SECTION / {points}")


def matrix(layout, size, entries):
    header = f"DIMENSION: {size} / EDGE_WEIGHT_TYPE: EXPLICIT / EDGE_WEIGHT_FORMAT: {layout}"
    return text(f"{header} / EDGE_WEIGHT_SECTION / {' '.join(map(str, entries))} / EOF")


@pytest.mark.parametrize(
    ("kind", "length"), [("EUC_2D", 14), ("CEIL_2D", 16), ("ATT", 6), ("GEO", 1573)]
)
def test_each_distance_type(kind, length):
    assert value_of(TASK, cities(kind), b"1 2 3 4") == length


@pytest.mark.parametrize("layout", ["FULL_MATRIX", *TRIANGLES])
def test_each_matrix_format(layout):
    random = Random(layout)
    instance = matrix(layout, 7, (random.randrange(10**6) for _ in listed_cells(layout, 7)))
    for _ in range(10):
        tour = " ".join(map(str, random.sample(range(1, 8), 7))).encode()
        assert value_of(TASK, instance, tour) == plain_value(TASK, [instance], [tour])


def test_coordinates_are_read_to_the_last_bit():
    """The cities are an integer and a half apart, so the last bit decides the rounding."""
    random = Random(0)
    for _ in range(200):
        places = random.randrange(10)
        start = random.uniform(-1, 1) * 10 ** random.randrange(10)
        points = f"1 {start:.{places}f} 0 / 2 {start + random.randrange(9) + 0.5:.{places}f} 0"
        instance = cities(points=points, size=2)
        assert value_of(TASK, instance, b"1 2") == plain_value(TASK, [instance], [b"1 2"]), points


def test_instance_may_vary_in_form():
    shuffled = cities(points="4 0 25e-1 / 2 +3 .0 / 0003 4. 4 / 1 -0 0")
    others = b"FIXED_EDGES_SECTION\n1 4\n-1\nDISPLAY_DATA_SECTION\n1 9 9\nEOF"
    assert value_of(TASK, shuffled + others, b"1 2 3 4") == 14
    assert value_of(TASK, matrix("UPPER_ROW", 3, [1, "2.0", "4e0"]), b"1 2 3") == 7
    assert value_of(TASK, matrix("UPPER_ROW", 1, []), b"1") == 0


def test_comments_run_to_the_end_of_their_line():
    assert value_of(TASK, cities(), text("c 9 / 1 2 cost 3 / +3 04 / c")) == 14


def test_length_does_not_wrap():
    assert value_of(TASK, matrix("UPPER_ROW", 3, [2**63 - 1] * 3), b"1 2 3") == 3 * (2**63 - 1)


def test_cities_at_one_place_on_earth_are_one_apart():
    for degrees in range(90):
        twins = cities("GEO", f"1 {degrees}.07 5.5 / 2 {degrees}.07 5.50000001", 2)
        assert value_of(TASK, twins, b"1 2") == 2


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("1 2 / 2 4", "line 2: city 2 is visited twice"),
        ("1 2 3", "found the end of the file, wanted a city"),
        ("1 2 3 4 2", "found '2', wanted the end of the file"),
        ("1 2 3 4 -1", "found '-1', wanted the end of the file"),
        ("0 1 2 4", "found '4', wanted a city (0 to 3)"),
        ("4294967297 2 3 4", "found '4294967297', wanted a city (1 to 4)"),
        ("1 2 3 4c", "wanted a city (an integer)"),
        ("DIMENSION : 5 / TOUR_SECTION / 1 2 3 4", "wanted the instance's number of nodes (4)"),
        ("TYPE : TOUR / 1 2 3 4", "wanted TOUR_SECTION"),
        ("TOUR_SECTION / 1 2 3 -1", "found '-1', wanted a city"),
        ("TOUR_SECTION / 1 2 3 4 -1 / 1 3 2 4 -1", "wanted the end of the file"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, cities(), text(answer), reason)


def test_a_tour_file_is_for_check_only():
    tour = text("NAME: x / COMMENT : Length = 1 / DIMENSION:4 / TOUR_SECTION / 1 2 3 4 / -1 / EOF")
    assert value_of(TASK, cities(), tour) == 14
    assert own_format_verdict(TASK, cities(), tour).status == "invalid"


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        (cities(points="1 0 0 / 2 3 0 / 2 4 4 / 4 0 2"), "lists node 2 twice"),
        (cities(points="1 0 0 / 2 3 0 / 9 4 4 / 4 0 2"), "lists node 9, but there are only 4"),
        (cities(points="1 0 1e300", size=1), "wanted a coordinate"),
        (cities(size=2_000_000_000), "lists 4 nodes, wanted the 2000000000"),
        (cities(size=3), "lists 4 nodes, wanted the 3"),
        (cities("MAN_2D"), "the EDGE_WEIGHT_TYPE is 'MAN_2D'"),
        (cities("EXPLICIT"), "found no EDGE_WEIGHT_SECTION"),
        (matrix("FULL_MATRIX", 2_000_000_000, [1]), "found 'EOF', wanted an edge weight"),
        (matrix("FUNCTION", 2, [1]), "the EDGE_WEIGHT_FORMAT is 'FUNCTION'"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, instance, reason)


def test_published_values(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        instance = folder / row["instance"]
        if row["answer"] != "-":
            assert value_of(TASK, instance, folder / row["answer"]) == int(row["published_value"])
            continue
        tour = " ".join(map(str, range(1, int(instance.stem.removeprefix("si")) + 1))).encode()
        length = check(TASK, instance, tour).value
        assert length == plain_value(TASK, [instance.read_bytes()], [tour])
        assert length >= int(row["published_value"])
