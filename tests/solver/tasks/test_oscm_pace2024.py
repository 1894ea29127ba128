from itertools import product
from math import comb
from random import Random

import pytest

from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "oscm-pace2024"
INSTANCE = text("p ocr 2 3 4 / 1 3 / 4 2 / c between / 2 4 / 1 4")


@pytest.mark.parametrize(
    ("answer", "value"), [("3 / 4 / 5", 0), ("4 /  / 5 / 3", 2), ("5\r4\r3", 2)]
)
def test_repeated_edges_count_and_shared_ends_do_not(answer, value):
    assert value_of(TASK, INSTANCE, text(answer)) == value


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("3 / 4", "vertex 5 is missing"),
        ("3 / 4 / 4", "line 3: vertex 4 is listed twice"),
        ("3 / 4 / 5 / 3", "vertex 3 is listed twice"),
        ("3 / 4 / 2", "found '2', wanted a vertex of the free layer (3 to 5)"),
        ("3 / 4 / 6", "found '6'"),
        ("3 4 / 5", "wanted the end of the line"),
        ("c comment / 3 / 4 / 5", "found 'c'"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


@pytest.mark.parametrize("num_fixed", [1, 7, 8, 9, 64, 65, 5000, 70_000])
def test_count_follows_the_definition(kernel, num_fixed):
    random = Random(num_fixed)
    order = random.sample(range(num_fixed + 1, num_fixed + 21), 20)
    edges = [
        (random.choice((num_fixed, random.randint(1, num_fixed))), random.randrange(20))
        for _ in range(150)
    ]
    lines = [f"p ocr {num_fixed} 20 150", *(f"{fixed} {order[place]}" for fixed, place in edges)]
    expected = sum(u < v and x > y for (u, x), (v, y) in product(edges, edges))
    assert value_of(TASK, text(" / ".join(lines)), text(" / ".join(map(str, order)))) == expected


def test_count_beyond_32_bits():
    size = 100_000
    edges = b"".join(b"%d %d\n" % (fixed + 1, 2 * size - fixed) for fixed in range(size))
    order = b"".join(b"%d\n" % (size + 1 + place) for place in range(size))
    assert value_of(TASK, b"p ocr %d %d %d\n" % (size, size, size) + edges, order) == comb(size, 2)


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("p ocr 2 2 1 / 1 2", "both ends of the edge 1-2 lie in one layer"),
        ("p ocr 2 2 1 / 4 3", "both ends of the edge 3-4"),
        ("p ocr 2 2 2 / 1 3", "wanted 2 edges, not 1"),
        ("p ocr 2 4294967295 0", "wanted the size of the free layer"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


def test_published_answers(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        instance = folder / row["instance"]
        if instance.name.startswith("cutwidth"):  # The format of another track.
            assert_broken(TASK, instance, "wanted the end of the line")
        else:
            assert value_of(TASK, instance, folder / row["answer"]) == int(row["published_value"])
