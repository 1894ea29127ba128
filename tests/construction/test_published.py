"""The public record objects: their stated values, and one step of damage to each."""

import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from tcsexam_fast import check, check_many
from tcsexam_fast._verify.constructions import helpers
from tcsexam_fast._verify.constructions.checking import FAMILY_TYPES
from tests.construction import brute
from tests.construction.kit import agrees, published, read_matrix, read_rows, read_witness

VALUES = {
    "binary-code": r"(\d+) words",
    "cage": r"order=(\d+)",
    "capset": r"(\d+) distinct",
    "circles-in-square": r"radius=([\d.]+) holds",
    "covering-code": r"(\d+) words",
    "girth5": r"edges=(\d+)",
    "kissing": r"(\d+) points",
    "quantum-code": r"distance=(\d+)",
    "sorting-network": r"size=(\d+)",
    "spherical-code": r"max cosine=([\d.]+)",
    "tsp-gap": r"ratio=([\d/]+)",
}
VALUE_PARAMETERS = {"mols": "squares", "ramsey": "n", "vdw": "length"}
NOTES = {
    "binary-code": (r"minimum distance=(\d+)", "least distance {}"),
    "cage": (r"girth=(\d+)", "girth {}"),
    "sorting-network": (r"depth=(\d+)", "depth {}"),
    "tsp-gap": (r"LP=([\d/]+); optimal tour=(\d+)", "best tour {1}, subtour LP {0}"),
}


@pytest.fixture
def data(shared_data):
    return shared_data / "construction"


def assert_as_published(family, row, verdict):
    if row["valid"] == "no":
        assert verdict.status == "invalid" and verdict.culprit
    elif "gram" in row["file"]:
        assert verdict.status == "invalid" and "Gram matrix" in verdict.reason
    elif "tour not computed" in row["measured"]:
        assert verdict.status == "undecided" and "limit" in verdict.reason
    elif family in VALUE_PARAMETERS:
        assert verdict.value == int(row["params"][VALUE_PARAMETERS[family]])
    else:
        stated = re.search(VALUES[family], row["measured"])[1]
        last_digit = (
            10.0 ** Decimal(stated).as_tuple().exponent if family == "spherical-code" else 0
        )
        assert abs(Fraction(verdict.exact or verdict.value) - Fraction(stated)) <= last_digit
        if family in NOTES:
            pattern, note = NOTES[family]
            assert verdict.reason.endswith(
                note.format(*re.search(pattern, row["measured"]).groups())
            )


@pytest.mark.parametrize("family", sorted(FAMILY_TYPES))
def test_every_published_row(data, kernel, family):
    rows = list(published(data / family))
    assert rows
    for row in rows:
        name, _, line = row["file"].partition(":")
        path = data / family / name
        source = path.read_bytes().splitlines()[int(line) - 1] if line else path
        verdicts = check_many(family, source, params=row["params"])
        count = re.search(r"of (\d+) graphs", row["measured"])
        assert len(verdicts) == (int(count[1]) if count else 1), row
        for verdict in verdicts:
            assert_as_published(family, row, verdict)


RECORDS = [
    ("binary-code-a24-10", "binary-code/n24_d10_size136.txt", 1),
    ("cage-girth", "cage/regularGraphs.s6", 38),
    ("capset-d7", "capset/n7_size236.txt", 1),
    ("circles-in-square-n100", "circles-in-square/n100_unit_square.txt", 1),
    ("ex-c3c4-maxedges", "girth5/n124_e629.edges.txt", 1),
    ("kissing-d13", "kissing/d13_1154.txt", 1),
    ("kissing-d9", "kissing/d9_306.txt", 1),
    ("mols-n10", "mols/order10_pair.txt", 1),
    ("quantum-code-25-7", "quantum-code/n25_k7_d5.txt", 1),
    ("ramsey-r3-10", "ramsey/r310_39_exoo.matrix.txt", 1),
    ("ramsey-r46", "ramsey/r46_35some.g6", 1),
    ("ramsey-r55", "ramsey/r55_42some.g6", 1),
    ("sorting-network-size", "sorting-network/Sort_16_60_10.json", 1),
    ("spherical-code-d3-n50", "spherical-code/d3_n50_refined.txt", 1),
    ("vdw-w27", "vdw/r2_k7_n3703.txt", 1),
]


@pytest.mark.parametrize(("task", "name", "number"), RECORDS)
def test_a_record_earns_one(data, task, name, number):
    verdict = check_many(task, data / name)[number - 1]
    assert (verdict.milestone, verdict.reward) == ("record_matched", pytest.approx(1, abs=1e-9))
    passes_rounded_line = task.startswith(("circles", "spherical"))
    assert ("second checker" in verdict.reason) == passes_rounded_line


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def flipped(rng, matrix):
    one, other = rng.choice(len(matrix), 2, replace=False)
    damaged = matrix.copy()
    damaged[one, other] = damaged[other, one] = 1 - matrix[one, other]
    return damaged


def changed(rng, rows, base):
    damaged = np.array(rows)
    place = tuple(rng.integers(damaged.shape))
    damaged[place] = (damaged[place] + rng.integers(1, base)) % base
    return damaged


@pytest.mark.parametrize(
    ("task", "name", "s", "t"),
    [
        ("ramsey-r55", "r55_42some.g6", 5, 5),
        ("ramsey-r46", "r46_35some.g6", 4, 6),
        ("ramsey-r3-10", "r310_39_exoo.matrix.txt", 3, 10),
    ],
)
def test_damaged_ramsey_graphs(data, rng, task, name, s, t):
    for _ in range(2 if t == 10 else 10):
        matrix = flipped(rng, read_matrix(data / "ramsey" / name))
        agrees(
            task,
            matrix,
            brute.cliques(matrix.tolist(), s) + brute.cliques((1 - matrix).tolist(), t),
        )


def test_damaged_sparse_graphs(data, rng):
    cage = flipped(rng, read_matrix(data / "cage/regularGraphs.s6", 38))
    agrees("cage-girth", cage, brute.cage(cage, 3, 13), degree=3, girth=13)
    for _ in range(3):
        matrix = flipped(rng, read_matrix(data / "girth5/n124_e629.edges.txt"))
        agrees("ex-c3c4-maxedges", matrix, brute.short_cycles(matrix, 5))


@pytest.mark.parametrize(
    ("task", "name", "base", "violations"),
    [
        (
            "binary-code-a24-10",
            "binary-code/n24_d10_size136.txt",
            2,
            lambda w: brute.binary_code(w, 10),
        ),
        (
            "covering-code-k10",
            "covering-code/n10_r1_size122.txt",
            2,
            lambda w: brute.covering_code(w, 1),
        ),
        ("capset-d7", "capset/n7_size236.txt", 3, brute.capset),
        ("mols-n10", "mols/order10_pair.txt", 10, lambda rows: brute.mols([rows[:10], rows[10:]])),
        ("vdw-w27", "vdw/r2_k7_n3703.txt", 2, lambda rows: brute.vdw(rows[0], 7)),
    ],
)
def test_one_changed_digit(data, rng, task, name, base, violations):
    for _ in range(1 if task == "vdw-w27" else 4):
        damaged = changed(rng, read_rows(task, data / name), base)
        agrees(task, damaged, violations(damaged.tolist()))


def test_the_overlong_colouring(data):
    agrees("vdw-w27", data / "vdw/r2_k7_n3704_overlong.txt", [(1, 617)])


def test_a_network_without_one_comparator(data, rng):
    network = read_rows("sorting-network", data / "sorting-network/Sort_16_60_10.json")
    for index in rng.choice(len(network), 6, replace=False):
        damaged = network[:index] + network[index + 1 :]
        agrees("sorting-network-size", damaged, brute.sorting_network(damaged, 16))


def test_one_changed_letter(data, rng):
    for _ in range(5):
        rows = changed(
            rng, read_rows("quantum-code", data / "quantum-code/n25_k7_d5.txt"), 4
        ).tolist()
        pairs = [(a, b) for b in range(18) for a in range(b) if not brute.commute(rows[a], rows[b])]
        agrees("quantum-code-25-7", rows, pairs)


def test_one_moved_point(data, rng):
    vectors = read_rows("kissing", data / "kissing/d9_306.txt")
    vectors[rng.integers(306)][rng.integers(9)] += 1
    agrees("kissing-d9", vectors, brute.kissing(vectors))

    path = data / "circles-in-square/n100_unit_square.txt"
    centres, radius = read_rows("circles-in-square", path), check("circles-in-square", path).exact
    centres[rng.integers(100)][0] += Fraction(1, 10**15)
    agrees("circles-in-square-n100", centres, brute.circles(centres, radius), radius=radius)

    path = data / "spherical-code/d3_n50_refined.txt"
    vectors, cosine = read_rows("spherical-code", path), check("spherical-code", path).exact
    vectors[rng.integers(50)][0] += Fraction(1, 10**21)
    agrees("spherical-code-d3-n50", vectors, brute.spherical_code(vectors, cosine), cosine=cosine)


def test_one_changed_distance(data, rng):
    costs = read_rows("tsp-gap", data / "tsp-gap/16038_hard.tsp")
    one, other = rng.choice(16, 2, replace=False)
    costs[one][other] = costs[other][one] = costs[one][other] + 1
    agrees("tsp-gap", costs, brute.shortcuts(costs))


@pytest.mark.parametrize(
    ("family", "name", "params", "value", "better"),
    [
        ("ramsey", "r55_42some.g6", {"s": 5, "t": 5}, 42, {"t": 4}),
        ("ramsey", "paley101.g6", {"s": 6, "t": 102}, 101, {"s": 5}),
        ("cage", "hoffman_singleton.g6", {"degree": 7, "girth": 5}, 50, {"girth": 6}),
        ("cage", "regularGraphs.s6", {"degree": 3, "girth": 5}, 10, {"degree": 4}),
        ("girth5", "n124_e629.edges.txt", {"n": 124}, 629, 630),
        (
            "binary-code",
            "n22_d10_size48.txt",
            {"distance": 10, "repeats": "merge"},
            48,
            {"distance": 11},
        ),
        ("covering-code", "n7_r1_size16.txt", {"radius": 1}, 16, {"radius": 0}),
        ("capset", "n6_size112.txt", {"dimension": 6}, 112, {"dimension": 7}),
        ("vdw", "r2_k6_n696.txt", {"k": 6}, 696, {"k": 5}),
        ("mols", "order11_ten.txt", {"order": 11}, 10, 11),
        ("sorting-network", "Sort_13_45_10.json", {"inputs": 13}, 45, {"inputs": 14}),
        ("quantum-code", "n25_k7_d5.txt", {"n": 25, "k": 7}, 5, 6),
        ("kissing", "d8_240.txt", {"dimension": 8}, 240, {"dimension": 9}),
        (
            "circles-in-square",
            "n100_unit_square.txt",
            {"n": 100},
            "0.0514010717743763",
            "0.0514010717743764",
        ),
        (
            "spherical-code",
            "d3_n12.txt",
            {"n": 12, "dimension": 3},
            "0.4472135954999582",
            "0.4472135954999581",
        ),
        ("tsp-gap", "11675_hard.tsp", {"n": 11, "form": "metric"}, "2000/1693", "2001/1693"),
        ("tsp-gap", "three_paths_n12.edges.txt", {"n": 12, "form": "graph"}, "7/6", "71/60"),
    ],
)
def test_the_second_checker_confirms_no_more_than_is_true(
    data, family, name, params, value, better
):
    witness = read_witness(family, data / family / name, **params)
    assert helpers.of(family).confirms(witness, params, Fraction(value))
    if isinstance(better, dict):
        assert not helpers.of(family).confirms(witness, params | better, Fraction(value))
    else:
        assert not helpers.of(family).confirms(witness, params, Fraction(better))
