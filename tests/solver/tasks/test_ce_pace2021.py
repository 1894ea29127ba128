from itertools import combinations, compress, product
from random import Random

import pytest

from tcsexam_fast import check_many, load_instance
from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "ce-pace2021"
INSTANCE = text("p cep 6 4 / 1 2 / 3 2 / 1 3 / 3 4")


@pytest.mark.parametrize(
    ("answer", "value"), [("4 3", 1), ("1 4 /  / 2 4", 2), ("3 4\r5 6", 2), ("3 4 / 4 6", 2)]
)
def test_value(answer, value):
    assert value_of(TASK, INSTANCE, text(answer)) == value


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("", "1 and 4 are both adjacent to 3 but not to each other"),
        ("1 4", "2 and 4 are both adjacent to 1 but not to each other"),
        ("3 4 / 4 6 / 5 6", "4 and 5 are both adjacent to 6 but not to each other"),
        ("3 4 / 5 6 / 6 5", "the pair 5 6 is listed twice"),
        ("3 4 / 5 5", "vertex 5 is paired with itself"),
        ("3 4 / 6 7", "wanted a vertex (1 to 6)"),
        ("1 4 2 4", "wanted the end of the line"),
        ("3 / 4", "found the end of the line"),
        ("c comment / 3 4", "found 'c'"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_every_edit_set_on_five_vertices():
    instance = load_instance(TASK, text("p cep 5 4 / 1 2 / 2 4 / 1 5 / 3 4"))
    pairs = list(combinations(range(1, 6), 2))
    edit_sets = [set(compress(pairs, bits)) for bits in product((0, 1), repeat=len(pairs))]
    answers = [b"".join(b"%d %d\n" % edit for edit in edits) for edits in edit_sets]
    for edits, verdict in zip(edit_sets, check_many(TASK, instance, answers), strict=True):
        edges = edits ^ {(1, 2), (2, 4), (1, 5), (3, 4)}
        paths = {
            triple
            for triple in combinations(range(1, 6), 3)
            if len(edges.intersection(combinations(triple, 2))) == 2
        }
        assert verdict.value == (None if paths else len(edits))
        if paths:
            assert tuple(sorted(map(int, filter(str.isdigit, verdict.reason)))) in paths


def test_edges_and_edits_in_any_order_and_direction(kernel):
    random = Random(0)
    pairs = list(combinations(range(1, 41), 2))
    cliques = {pair for pair in pairs if pair[0] % 7 == pair[1] % 7}

    def lines(chosen):
        shuffled = random.sample(sorted(chosen), len(chosen))
        return b"".join(b"%d %d\n" % tuple(random.sample(pair, 2)) for pair in shuffled)

    for _ in range(20):
        edits = set(random.sample(pairs, 100))
        instance = b"p cep 40 %d\n" % len(cliques ^ edits) + lines(cliques ^ edits)
        assert value_of(TASK, instance, lines(edits)) == 100
        assert_invalid(TASK, instance, lines(edits ^ {random.choice(pairs)}), "both adjacent")


def test_a_star_takes_no_quadratic_time():
    size = 200_000
    spokes = b"".join(b"%d %d\n" % (leaf, size) for leaf in range(1, size))
    instance = b"p cep %d %d\n" % (size, size - 1) + spokes
    assert value_of(TASK, instance, spokes) == size - 1
    assert_invalid(TASK, instance, b"", f"both adjacent to {size}")


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("p cep 2 2 / 1 2 / 2 1", "the pair 1 2 is listed twice"),
        ("p cep 2 1 / 2 2", "vertex 2 is paired with itself"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


def test_public_instances_load(shared_data):
    folder, rows = published(shared_data, TASK)
    for path in (folder / row["instance"] for row in rows):
        edges = [line for line in path.read_bytes().splitlines() if line[:1].isdigit()]
        assert value_of(TASK, path, b"\n".join(edges)) == len(edges)
