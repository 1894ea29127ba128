"""Each spelling gives the same object, and no token of a file is dropped or guessed."""

import re
from decimal import Decimal
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import settings

from tcsexam_fast import check, check_many
from tcsexam_fast._verify.constructions import objects, second_reader
from tests.construction.kit import read_witness
from tests.construction.spellings import OBJECTS, lines, spellings
from tests.tokens import single_changes

RING = "0 1\n1 2\n2 3\n3 4\n4 0\n"
SQUARE = "0.25 0.25\n0.75 0.25\n0.25 0.75\n0.75 0.75\n"
AXES = "1,0,0\n0,1,0\n0,0,1\n-1,0,0\n"


@pytest.mark.parametrize("name", OBJECTS)
def test_each_spelling_gives_the_same_object_to_both_readers(name):
    family, params, key, table = OBJECTS[name]
    rows, wanted = np.array(table).tolist(), check(family, np.array(table), params=params)
    assert wanted.ok
    for spelling, content in spellings(key, table).items():
        verdict = check(family, content, params=params)
        assert (verdict.status, verdict.value) == ("ok", wanted.value), (spelling, verdict.reason)
        assert objects.number_rows(read_witness(family, content, **params)) == rows, spelling
        assert second_reader.holds(content, rows), spelling
        if len(rows) > 1 and rows[0] != [0, 1, 2, 3, 4]:  # That may be a header.
            assert not second_reader.holds(content, rows[1:]), spelling
        assert not second_reader.holds(content, [[*rows[0][:-1], 5], *rows[1:]]), spelling


@pytest.mark.parametrize("name", OBJECTS)
def test_one_changed_token_is_refused_or_read_as_a_plain_reader_reads_it(name):
    """The plain reader splits lines and words, and hands the rows to the checker as an array."""
    family, params, _, table = OBJECTS[name]
    content, outcomes = lines(np.array(table).tolist()).encode(), set()
    for changed in single_changes(Random(name), content, 10 * settings().max_examples):
        verdict = check(family, changed, params=params)
        outcomes.add(verdict.ok)
        if verdict.ok and "counts from 1" not in verdict.reason:
            rows = [list(map(float, line.split())) for line in changed.splitlines()]
            if name == "circles" and len(rows[0]) == 1:  # The first line may be the radius.
                assert verdict.value == rows[0][0] and "read 8 centres" in verdict.reason
                continue
            assert check(family, np.array(rows), params=params).value == pytest.approx(
                verdict.value, rel=1e-12
            ), changed
    assert False in outcomes


@pytest.mark.parametrize("name", OBJECTS)
def test_whatever_is_accepted_after_one_change_is_what_the_second_reader_finds(name):
    family, params, key, table = OBJECTS[name]
    random, accepted = Random(name), 0
    for spelling, content in spellings(key, table).items():
        for changed in single_changes(random, content, settings().max_examples):
            verdicts = check_many(family, changed, params=params)
            if len(verdicts) == 1 and verdicts[0].ok:
                rows = objects.number_rows(read_witness(family, changed, **params))
                assert second_reader.holds(changed, rows), (spelling, changed, verdicts[0].reason)
                accepted += 1
    assert accepted > 0


@pytest.mark.parametrize(
    ("family", "params", "content", "value", "note"),
    [
        ("girth5", {}, "1: 2 5\n2: 1 3\n3: 2 4\n4: 3 5\n5: 1 4\n6:\n", 5, "6 vertices"),
        ("girth5", {}, "Graph 1, order 3.\n  0 : 1;\n  1 : 0 2;\n  2 : 1;\n", 2, "read 2 edges"),
        ("girth5", {}, RING.replace("\n", " {}\n"), 5, "read 5 edges"),
        ("girth5", {}, '{"adjacency": [[1, 4], [0, 2], [1, 3], [2, 4], [3, 0]]}', 5, "neighbours"),
        ("girth5", {}, "{'adjacency': {0: [1], 1: [0, 2], 2: [1]}}", 2, "neighbours"),
        (
            "girth5",
            {},
            '{"directed": false, "graph": {}, "nodes": [{"id": "a"}, {"id": "b"}, {"id": 7}], '
            '"links": [{"source": "a", "target": "b"}]}',
            1,
            "3 vertices",
        ),
        ("girth5", {"n": 5}, "5 4\n0 1\n0 2\n0 3\n0 4\n", 4, "the first row is the size"),
        (
            "girth5",
            {},
            '{"edges": [[0, 1]], "m": 3, "weights": [4, 5]}',
            1,
            "not used: 'weights'; the file states m = 3",
        ),
        (
            "kissing",
            {},
            "points = [[1, 0],\n [0, 1],\n [-1, 0]]",
            3,
            "read 3 vectors in 2 dimensions",
        ),
        ("spherical-code", {"n": 4}, f"0,1,2\n{AXES}", 0, "the first row is a header"),
        (
            "spherical-code",
            {"dimension": 2},
            "1 3 0\n2 0 3\n3 -3 0\n",
            0,
            "the first column is an index",
        ),
        ("spherical-code", {}, "1.*^-3 0\n0 2.5D2\n", 0, "read 2 vectors"),
        (
            "sorting-network",
            {},
            "{'N':3,'L':4,'nw':[(0,2),(0,1),(1,2)]}",
            3,
            "the file states L = 4",
        ),
        ("mols", {}, "[[[1,2,3],[2,3,1],[3,1,2]],[[1,2,3],[3,1,2],[2,3,1]]]", 2, "counts from 1"),
        ("circles-in-square", {}, "1 -0.25 -0.25\n2 0.25 0.25\n", 0.25, "its centre at 0"),
        ("circles-in-square", {}, f"radius = 0.2\n{SQUARE}", 0.2, "read 4 centres"),
        (
            "circles-in-square",
            {},
            '{"centers": [[0.2, 0.2], [0.6, 0.6]], "radii": [0.1, 0.1]}',
            0.1,
            "read 2",
        ),
        ("vdw", {"k": 3, "length": 7}, "001\n100\n1\n", 7, "read 7 positions"),
        ("vdw", {"k": 3}, "0011\n0110\n", 4, "each of the 2 rows is read alone"),
        ("tsp-gap", {}, '{"points": [[0, 0], [0, 2], [1.5, 1]]}', 1, "read 3 points"),
        (
            "tsp-gap",
            {},
            "DIMENSION: 3\nEDGE_WEIGHT_TYPE: ATT\nNODE_COORD_SECTION\n1 0 0\n2 30 0\n3 0 40\n",
            1,
            "TSPLIB",
        ),
    ],
)
def test_what_other_programs_write(family, params, content, value, note):
    verdict = check(family, content.encode(), params=params)
    assert (verdict.status, verdict.value) == ("ok", value) and note in verdict.reason, verdict
    witness = read_witness(family, content.encode(), **params)
    assert second_reader.holds(bytes(witness.source), objects.number_rows(witness))


@pytest.mark.parametrize(
    ("family", "params", "content", "reason"),
    [
        ("girth5", {}, "edges = [(0, 1),\n (1, 2),\n (2, 0)]", "form a cycle"),
        ("girth5", {}, "Edges 2 0\n0 1\n1 2\n", "line 1: found 'Edges'"),
        ("girth5", {}, "first: 2 0\n0 1\n1 2\n", "both here and under the key 'first'"),
        ("girth5", {}, "5 4\n0 1\n0 2\n0 3\n0 4\n", "may be an edge, or the numbers of vertices"),
        ("girth5", {}, f"5 7\n{RING}", "the size '5 7', but 5 edges follow"),
        ("girth5", {}, "p edge 3 3\ne 1 2\ne 2 3\n", "the header has 3 edges, but 2 follow"),
        ("girth5", {}, "1: 2 3\n2: 1\n3: 2\n", "vertex 1 lists 3, but 3 does not list 1"),
        ("girth5", {}, "0 1\n12\n2 3\n", "line 2: found one number"),
        ("girth5", {}, "0 1 {'weight': 2}\n", "under the key 'weight'"),
        ("girth5", {}, '{"edges": [[0, 1]], "edges": [[1, 2]]}', "a second time"),
        ("girth5", {}, '{"links": [{"source": 0, "target": 1}, {"source": 1}]}', "each link needs"),
        ("girth5", {}, "[[0, 1], [1, 2]", "cut short"),
        ("kissing", {}, "3\n1 0\n0 1\n", "nor the size of the 2 rows"),
        ("kissing", {}, "1;0\n#REF!;1\n", "line 2: found '#REF!', which is a spreadsheet's error"),
        ("kissing", {}, "x,y,z\n1,0,\n0,1,\n", "the header has 3 names, but a row has 2"),
        ("kissing", {}, "1,,0\n0,,1\n", "an empty cell"),
        ("kissing", {}, "[[1 0]\n ...\n [0 1]]", "shortened when it was printed"),
        ("kissing", {}, "1,578;2\n2;1,000\n", "may be decimal points, or group thousands"),
        ("kissing", {}, "1 0\n0 1\nand one more\n", "line 3: found 'and'"),
        ("spherical-code", {}, f"0,1,2\n{AXES}", "may be a header or a point"),
        ("spherical-code", {}, "1 3 0\n2 0 3\n3 -3 0\n", "may be an index or a coordinate"),
        ("capset", {}, "0 1\n1 1.0000000000000000001\n", "line 2: found '1.0000000000000000001'"),
        ("binary-code", {"distance": 1}, "1011\n110\n1000\n", "a spreadsheet drops leading zeros"),
        ("circles-in-square", {}, f"radius: 0.3\n{SQUARE}", "overlap"),
        (
            "circles-in-square",
            {},
            '{"centers": [[0.2, 0.2], [0.6, 0.6]], "radii": [0.1, 0.2]}',
            "must be equal",
        ),
        ("circles-in-square", {}, f"5 0.25\n{SQUARE}", "read 5 centres"),
        ("vdw", {"k": 3}, "0011\n0011\n0\n", "one colouring that is wrapped, or 3 of them"),
        (
            "tsp-gap",
            {},
            "DIMENSION: 3\nCAPACITY: 5\nEDGE_WEIGHT_SECTION\n",
            "line 2: found 'CAPACITY'",
        ),
    ],
)
def test_a_file_with_a_doubt_is_refused_with_its_cause(family, params, content, reason):
    verdict = check(family, content.encode(), params=params)
    assert verdict.status == "invalid" and reason in verdict.reason, verdict


def test_text_without_a_mark_must_be_utf_8():
    assert "save it as UTF-8" in check("girth5", RING.encode("utf-16-le")).reason


def test_decimals_are_exact_however_they_are_spelt():
    random = Random(0)
    for _ in range(10 * settings().max_examples):
        digits = "".join(random.choices("0019", k=random.randint(1, 45)))
        point = random.randrange(len(digits) + 1)
        word = f"{random.choice(('', '-', '+'))}{digits[:point]}.{digits[point:]}"
        word += random.choice(("", f"e{random.randint(-90, 90)}", f"E+{random.randint(0, 9)}"))
        witness = read_witness("kissing", f"{word} 0.5".encode())
        assert objects.number_rows(witness) == [[Fraction(word), Fraction(1, 2)]]
        if witness.wide:
            one, other = (
                int.from_bytes(witness.wide[at : at + 16], "little", signed=True) for at in (0, 16)
            )
            assert Fraction(one, other) == 2 * Fraction(word)
        assert witness.table[0, 0] / witness.table[0, 1] == pytest.approx(
            2 * float(word), rel=1e-15
        )


def test_the_best_object_of_a_file_counts():
    content = b"[[0,0,0,0,0,0,0]]\n[[0,0,0,0,0,0,0],[0,0,0,0,0,0,1]]\n[[0,0,0,0,0,0,3]]\n"
    verdict = check("capset-d7", content)
    assert verdict.value == 2 and re.search("object 2 of 3, of which 2 are valid", verdict.reason)


@pytest.mark.parametrize("separator", [" ", ",", ";", "\t"])
def test_long_tables_read_alike_whichever_line_is_unusual(separator):
    rng = np.random.default_rng(0)
    for width, largest in product((2, 3, 9, 40, 3000), (2, 10, 11, 10**9)):
        table = rng.integers(2, largest + 1, (60 if width < 100 else 4, width)) - 1
        rows = lines(table.tolist(), separator).splitlines()
        odd = rng.integers(len(rows))
        rows[odd] = rng.choice([" {}", "{}\r", "+{}", "0{}", "{} # 1", "{}\n"]).format(rows[odd])
        content = "\n".join(rows).encode()
        assert read_witness("kissing", content, dimension=width).table.tolist() == table.tolist()
        for fault in (b"x", b"/", b" 1 2"):
            broken = content.replace(b"\n", fault + b"\n", 3).replace(fault + b"\n", b"\n", 2)
            assert isinstance(read_witness("kissing", broken, dimension=width), Exception)


def test_many_centres_in_text_get_the_verdict_of_their_array():
    """The array's centres lie on a grid of integers, and the text's are dealt into cells."""
    rng = np.random.default_rng(0)
    for spread in (0.9, 0.9, 0.01):
        centres = 0.05 + spread * rng.random((3000, 2))
        content = lines(centres.tolist(), " ", lambda x: f"{Decimal(x):f}").encode()
        best = check("circles-in-square", centres)
        assert check("circles-in-square", content).exact == best.exact
        options = {"params": {"radius": 20 * best.value}, "count_violations": 10**6}
        counts = {
            check("circles-in-square", each, **options).violations for each in (centres, content)
        }
        assert len(counts) == 1 and counts != {0}
