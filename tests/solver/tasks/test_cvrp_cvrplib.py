import math
from decimal import Decimal

import pytest

from tests.solver.kit import (
    assert_broken,
    assert_invalid,
    own_format_verdict,
    published,
    text,
    value_of,
)

TASK = "cvrp-cvrplib"


def instance(
    name="NAME : toy-k2",
    points="1 0 0 / 2 3 4 / 3 6 4 / 4 -2 2",
    demands="1 0 / 2 4 / 3 6 / 4 5",
    depot="1",
    more="DIMENSION : 4",
):
    return text(
        f"{name} / {more} / CAPACITY : 10 / NODE_COORD_SECTION / {points} / "
        f"DEMAND_SECTION / {demands} / DEPOT_SECTION / {depot} / -1 / EOF"
    )


def test_a_full_vehicle_is_allowed():
    assert value_of(TASK, instance(), b"2  2 2 3  1 4") == 21
    assert value_of(TASK, instance(), "2\u00a02 2 3\u20281 4".encode()) == 21


def test_the_depot_may_be_any_node():
    assert value_of(TASK, instance(depot="3"), b"1  3 2 1 4") == 3 + 5 + 3 + 8
    assert_invalid(TASK, instance(depot="3"), b"Route #1: 1 2 3", "needs the depot to be node 1")


def test_demands_may_have_a_point_and_any_order():
    assert value_of(TASK, instance(demands="4 5.0 / 2 5e0 / 3 0"), b"1  3 2 3 4") == 5 + 3 + 8 + 3


@pytest.mark.parametrize("name", ["toy", "toy-k0", "toy-k2b", "toy-k", "a-k1-k3", "a-k" + "9" * 40])
def test_only_a_last_positive_k_limits_the_fleet(name):
    assert value_of(TASK, instance(f"NAME : {name}"), b"3  1 2  1 3  1 4") == 30


@pytest.mark.parametrize("name", ["NAME : toy-k2", "NAME: toy-k2", "NAME:toy-k2", "NAME toy-k2"])
def test_the_fleet_limit_holds_wherever_the_colon_is(name):
    assert_invalid(TASK, instance(name), b"3  1 2  1 3  1 4", "the fleet has only 2")


def test_lengths_next_to_a_half_round_as_hypot_does():
    num_telling = 0
    for a, b, c in [(3, 4, 5), (7, 24, 25), (44, 117, 125), (336, 527, 625)]:
        for halves in range(1, 200, 2):
            x, y = (Decimal(side * halves) / (2 * c) for side in (a, b))
            dx, dy = float(x), float(y)
            wanted = math.floor(math.hypot(dx, dy) + 0.5)
            num_telling += wanted != math.floor(math.sqrt(dx * dx + dy * dy) + 0.5)
            pair = instance(points=f"1 0 0 / 2 {x} {y}", demands="2 1", more="")
            assert value_of(TASK, pair, b"1 1 2") == 2 * wanted, (x, y)
    assert num_telling > 0


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("2 / 1 2 / 2 3 4", "line 3: node 4 brings route 2 to 11, above the capacity of 10"),
        ("2 / 2 2 3 / 2 4 2", "node 2 is served twice"),
        ("1 / 2 2 3", "no route serves node 4"),
        ("2 / 2 2 3 / 2 4 1", "route 2 lists the depot"),
        ("2 / 2 2 3 / 1 5", "found '5', wanted a node (1 to 4)"),
        ("2 / 0 / 2 2 3", "found '0', wanted a route's number of customers"),
        ("0", "wanted the number of routes"),
        ("9" * 5000, "wanted the number of routes"),
        ("2 / 2 2 3", "found the end of the file"),
        ("2 / 2 2 3 / 1 4 / 21", "found '21', wanted the end of the file"),
        ("Route #1: 1 / Route #2: 2 / Route #3: 3", "the fleet has only 2"),
        ("Route #1: 1 / Route #2: 2 3", "above the capacity"),
        ("Route #1: 1 2 / Cost 15", "no route serves node 4"),
        ("Route #1: 1 2 / Route #2: 0 3", "found '0', wanted a customer (1 to 3)"),
        ("Route #1: 1 2 / Route #2: / 3", "found '3', wanted 'Route' or 'Cost'"),
        ("Route #1: 1 2 / Route #2: 3 / Rout #3: 1", "wanted 'Route' or 'Cost'"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, instance(), text(answer), reason)


def test_a_solution_file_is_for_check_only_and_its_cost_is_not_believed():
    solution = text("Route #1: 1 2 / Route #2: 3 / Cost 1")
    assert value_of(TASK, instance(), solution) == 21
    assert own_format_verdict(TASK, instance(), solution).status == "invalid"


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        (instance(more="DIMENSION : 5"), "lists 4 nodes, wanted the 5"),
        (instance(points="1 0 0 / 2 3 4 / 3 6 4 / 5 1 1"), "lists node 5, but there are only 4"),
        (instance(demands="2 1 / 2 9"), "DEMAND_SECTION lists node 2 twice"),
        (instance(demands="2 -1"), "wanted a demand"),
        (instance(depot="5"), "the depot is node 5"),
        (instance(depot=""), "found no depot"),
        (instance().replace(b"CAPACITY", b"COMMENT"), "found no CAPACITY"),
        (
            instance().replace(b"DEMAND_SECTION", b"DEMANDS"),
            "line 9: found 'DEMANDS', wanted a keyword",
        ),
    ],
)
def test_broken_instance(broken, reason):
    assert_broken(TASK, broken, reason)


def test_published_values(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        path, answer = folder / row["instance"], folder / row["answer"]
        if path.stem == "CMT6":  # Another problem: routes have a longest duration.
            assert_broken(TASK, path, "found DISTANCE")
            continue
        content = path.read_bytes()
        if path.stem == "X-n101-k25":  # The best known solution has 26 routes.
            assert_invalid(TASK, path, answer, "the fleet has only 25")
            content = content.replace(b"-k25", b"-k26")
        assert value_of(TASK, content, answer) == int(row["published_value"])
