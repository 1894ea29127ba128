"""Witnesses as people have them, and ones that must not pass."""

import gzip
import io
import json
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tcsexam_fast._constructions.mols import field_squares

from tcsexam_fast import InputError, check, check_many, tasks
from tests.construction.kit import TASKS, from_edges, read_witness

PENTAGON = from_edges(5, [(vertex, (vertex + 1) % 5) for vertex in range(5)])
THREE_THREE = {"s": 3, "t": 3}
TSPLIB = "NAME: x\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: {}\n{}_SECTION\n{}\nEOF\n"


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def explicit(shape, weights):
    return TSPLIB.format(f"EXPLICIT\nEDGE_WEIGHT_FORMAT: {shape}", "EDGE_WEIGHT", weights).encode()


@pytest.mark.parametrize(
    "witness",
    [
        b"Dhc",
        b">>graph6<<Dhc\r\n",
        b"# the pentagon\nDhc\n\n",
        b":DaY_~\n",
        b"```graph6\nDhc\n```\n",
        b'```json\n// a ring\n{"edges": [[0,1],[1,2],[2,3],[3,4],[4,0]]}\n```',
        gzip.compress(b"Dhc\n"),
        b"01001\n10100\n01010\n00101\n10010",
        b"5\n0,1,0,0,1\n1,0,1,0,0\n0,1,0,1,0\n0,0,1,0,1\n1,0,0,1,0\n",
        b"\xef\xbb\xbffrom;to\r\n0;1\r\n1;2\r\n2;3\r\n\r\n3;4\r\n4;0\r\n",
        b"1 2\n2 3\n3 4\n4 5\n5 1\n",
        b"5 5\n0 1\n1 2\n2 3\n3 4\n4 0\n",
        b"c a ring\np edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n",
        b'{"n": 5, "edges": [[0,1],[1,2],[2,3],[3,4],[4,0],[1,0]], "comment": "x"}',
        json.dumps(PENTAGON.tolist()).encode(),
        str(PENTAGON * 1.0).encode(),
        npy(PENTAGON),
        npy(np.asfortranarray(PENTAGON, ">i2")),
        PENTAGON.tolist(),
        PENTAGON + np.eye(5),
        np.argwhere(PENTAGON),
        np.repeat(PENTAGON, 2, axis=1)[::-1, ::-2],
        *(PENTAGON.astype(kind) for kind in "?bBhHiIlLqQefdgO"),
        SimpleNamespace(nodes="abcde", edges=["ab", "bc", "cd", "de", "ea"]),
    ],
    ids=lambda witness: type(witness).__name__,
)
def test_one_graph_in_every_form(witness):
    assert check("ramsey", witness, params=THREE_THREE).value == 5
    assert check("ramsey", witness, params={"s": 2, "t": 3}).culprit == (0, 1)


@pytest.mark.parametrize(
    ("family", "params", "witness", "value"),
    [
        ("binary-code", {"distance": 3}, b"000\n111\n", 2),
        ("binary-code", {"distance": 3, "length": 3}, b"0\n7\n", 2),
        ("binary-code", {"distance": 2, "length": 4}, b"[1, 10]", 2),
        ("binary-code", {"distance": 3, "length": 3}, np.array([0, 7]), 2),
        ("binary-code", {"distance": 3}, b'{"words": ["000", "111"]}', 2),
        ("binary-code", {"distance": 3}, b"2\n000\n111\n", 2),
        ("capset", {}, b"[0, 0]\n[0, 1]\n[1, 0]\n[0, 0]\n", 3),
        ("capset", {}, {(0, 0), (0, 1)}, 2),
        ("vdw", {"k": 3}, b'{"n": 99, "coloring": "00110011"}', 8),
        ("vdw", {"k": 3}, b"1 1 2 2 1 1 2 2", 8),
        ("vdw", {"k": 3}, b"0\n0\n1\n1\n", 4),
        ("vdw", {"k": 3, "length": 8}, b"0011\n0011\n", 8),
        ("vdw", {"k": 3, "colors": 3}, [0, 1, 2], 3),
        ("mols", {}, b"123\n231\n312\n\n123\n312\n231\n", 2),
        ("mols", {}, json.dumps({"squares": field_squares(5, 4).tolist()}).encode(), 4),
        ("mols", {}, npy(field_squares(5, 4)), 4),
        ("quantum-code", {}, b"+XZZX_\n-_XZZX\nX_XZZ\nZ X I X Z\n", 3),
        ("quantum-code", {}, b'{"generators": ["XXXX", "ZZZZ"], "distance": 9}', 2),
        ("quantum-code", {}, b"1111|0000\n0000|1111\n", 2),
        ("sorting-network", {}, b'{"width": 3, "network": [[0,1],[1,2],[0,1]]}', 3),
        ("sorting-network", {}, b"[(0,2),(1,3)]\n[(0,1),(2,3)]\n[(1,2)]\n", 5),
        ("sorting-network", {}, b"[[[0,2],[1,3]], [[0,1],[2,3]], [[1,2]]]", 5),
        ("sorting-network", {}, b"1:2, 2:3, 1:2", 3),
        ("kissing", {}, b'{"points": [[1, 0], [0, 1], [-1, 0]]}', 3),
        ("kissing", {}, "x y\n0.6 0.8\n\N{MINUS SIGN}3/5 8e-1\n".encode(), 2),
        ("circles-in-square", {}, b'{"radius": 0.1, "centers": [[0.1, 0.1], [0.3, 0.1]]}', 0.1),
        ("circles-in-square", {}, b"2 0.1\n0.1 0.1\n0.3 0.1\n", 0.1),
        ("circles-in-square", {}, b"0.1 0.1 0.05\n0.3 0.1 0.05\n", 0.05),
        ("circles-in-square", {"radius": 0.1}, b"0.1 0.1\n0.3 0.1\n", 0.1),
        ("circles-in-square", {}, b"0.2 0.2\n0.4 0.2\n", 0.1),
        ("circles-in-square", {}, b"x;y\r\n0,2;0,2\r\n0,4;0,2\r\n", 0.1),
        ("circles-in-square", {}, b"2 4\n-1 0\n1 0\n", 0.25),
        ("circles-in-square", {}, [[Decimal("0.2"), Fraction(1, 5)]], 0.2),
        ("spherical-code", {}, b'{"points": [["1", "1", "0"], ["0", "7.5", "7.5"]]}', 0.5),
        ("tsp-gap", {}, b"0 0.1 0.3\n0.1 0 0.2\n0.3 0.2 0\n", 1),
        ("tsp-gap", {}, {"adjacency": PENTAGON}, 1),
        ("graph-tsp-gap", {}, PENTAGON, 1),
    ],
)
def test_other_families_as_people_write_them(family, params, witness, value):
    verdict = check(family, witness, params=params)
    assert (verdict.status, verdict.value) == ("ok", value), verdict


@pytest.mark.parametrize(
    "content",
    [
        explicit("UPPER_ROW", "3 4\n5"),
        explicit("LOWER_DIAG_ROW", "0 3 0 4 5 0"),
        explicit("FULL_MATRIX", "0 3 4 3 0 5 4 5 0"),
        TSPLIB.format("EUC_2D", "NODE_COORD", "1 0 0\n2 2.5 0\n3 0 4.4").encode(),
    ],
)
def test_tsplib(content):
    assert "best tour 12," in check("tsp-gap", content).reason


@pytest.mark.parametrize(
    ("family", "witness", "message"),
    [
        ("girth5", b"", "found no object"),
        ("girth5", b"Dh", "has 2 letters after that number, but this one has 1"),
        ("girth5", b"0 1\n1 2\n2 x\n", "line 3: found 'x'"),
        ("girth5", b"O 1\n1 2\n2 3\n", "line 1: found 'O'"),
        ("capset", b"O12\n120\n", "line 1: found 'O12'"),
        ("quantum-code", b"QXXX\nZZZZ\n", "line 1: found 'QXXX'"),
        ("girth5", b"0 1\n1 2 3\n", "line 2: found 3 entries"),
        ("girth5", b"0 1\n2 2\n1 2", "vertex 2 is joined to itself"),
        ("girth5", b'{"n": 3, "edges": [[0, 3]]}', "wanted a vertex from 0 to 2"),
        ("girth5", b'{"n": 3,\n"edges": [[0, 1]}', "line 2: found '}', which closes nothing"),
        ("girth5", b'{"nodes": 3}', "wanted the key 'edges'"),
        ("girth5", np.triu(PENTAGON), "not symmetric"),
        ("girth5", PENTAGON.astype(int) * 257, "row 0, column 1: found 257"),
        ("girth5", PENTAGON.astype(np.int8) * -1, "found -1"),
        ("girth5", PENTAGON * 0.5, "found 0.5"),
        ("girth5", np.zeros((2, 2, 2)), "no single object"),
        ("girth5", npy(PENTAGON)[:-1], "not a .npy file"),
        ("girth5", npy(np.array([{}])), "not a .npy file"),
        ("cage", b"?", "no vertices"),
        ("cage", np.zeros((0, 0)), "no vertices"),
        ("cage", np.zeros((3, 3)), "vertex 0 has 0 neighbours"),
        ("ex-c3c4-maxedges", b"Dhc", "found 5 vertices, but wanted 124"),
        ("binary-code-a22-10", [[0] * 22] * 2, "differ in 0 places"),
        ("capset-d7", b"012\n", "found 3 coordinates"),
        ("mols", [[0, 1], [1, 2]], "found 2, but wanted a whole number from 0 to 1"),
        ("quantum-code", b"XXXX\nZZQZ\n", "line 2: found 'ZZQZ'"),
        ("sorting-network", [[1, 0]], "first wire must be lower"),
        ("sorting-network", b"1 2\n2 3\n", "the file counts from 1"),
        ("sorting-network-size", b'{"N": 2, "nw": [[0, 1]]}', "found 2 inputs, but wanted 16"),
        ("kissing", [[0, 0], [1, 0]], "vector 0 is zero"),
        ("kissing", [[2, 0], [0, 1], [1, 1]], "2 below the largest squared norm, 4"),
        ("kissing", b"1 0\nnan 1\n", "line 2: found 'nan'"),
        ("kissing", b"nan 1\n1 0\n", "line 1: found 'nan'"),
        ("circles-in-square", b'{"radius": NaN, "centers": [[0.5, 0.5]]}', "must be positive"),
        ("circles-in-square", b"1 -0.1\n0.5 0.5", "must be positive"),
        ("circles-in-square", b"2 0.1\n0.1 0.1\n0.29999999999999999999 0.1", "overlap by 1e-20"),
        ("circles-in-square", b"1 0.5\n0.5 0.50000000000000000001", "square by 1e-20"),
        ("circles-in-square", b"1 0.5\n0.5 1e399", "passes the edge"),
        ("circles-in-square", np.array([[0.5, 0.5], [0.5, 0.5]]), "the same centre"),
        ("circles-in-square", np.array([[0.5, 1.0]]), "not inside"),
        ("spherical-code", [[1, 2], [2, 4]], "the same direction"),
        ("graph-tsp-gap", [[0, 1], [2, 3], [3, 4]], "no path joins vertices 0 and 2"),
        ("rectilinear-tsp-gap", [[0, 0], [1, 1], [0, 0]], "cities 0 and 2 is not positive"),
        ("tsp-gap", [[0, 1, 1], [1, 0, 1], [1, 2, 0]], "not symmetric"),
        ("tsp-gap", explicit("UPPER_ROW", "3 4"), "found 2 edge weights, but wanted 3"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_rejection_says_why(family, witness, message):
    verdict = check(family, witness)
    assert verdict.status == "invalid" and message in verdict.reason, verdict


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_nothing_that_is_not_finite_passes(task, bad):
    table = read_witness(task, tasks(task).folder / "baseline.txt").table.astype(float)
    table[-1, -1] = bad
    verdict = check(task, table)
    assert (verdict.status, verdict.reward) == ("invalid", 0)
    assert f"found {bad}" in verdict.reason


@pytest.mark.parametrize(
    "content",
    [
        b"Dhc\nD~{\n:DaY_~\n",
        npy(np.array([PENTAGON, np.ones((5, 5)), PENTAGON])),
        b"\n\n".join(str(matrix).encode() for matrix in (PENTAGON, np.ones((5, 5), int), PENTAGON)),
        json.dumps([PENTAGON.tolist(), [[0, 1], [0]], PENTAGON.tolist()]).encode(),
        b"\n".join(
            json.dumps({"matrix": m.tolist()}).encode() for m in (PENTAGON, 0 * PENTAGON, PENTAGON)
        ),
    ],
    ids=["graph6", "npy", "matrices", "JSON", "JSON lines"],
)
def test_a_file_of_many(content):
    assert [each.value for each in check_many("ramsey", content, params=THREE_THREE)] == [
        5,
        None,
        5,
    ]


def test_the_callers_own_faults():
    with pytest.raises(InputError, match="cannot read the witness"):
        check("ramsey-r55", "no-such-file")
    with pytest.raises(InputError, match="not int"):
        check("ramsey-r55", 5)
    with pytest.raises(InputError, match="has no instances"):
        check("ramsey-r55", b"Dhc", b"Dhc")
    with pytest.raises(InputError, match="count_violations must be a"):
        check("ramsey-r55", b"Dhc", count_violations=0)


LEAVES = st.one_of(
    st.integers(-1, 3), st.integers(), st.floats(), st.none(), st.text("01XZ.", max_size=3)
)
KEYS = st.sampled_from(
    ["n", "edges", "adjacency", "points", "radius", "squares", "coloring", "nw", "words"]
)
DOCUMENTS = st.recursive(
    LEAVES, lambda parts: st.lists(parts, max_size=4) | st.dictionaries(KEYS, parts)
)
PIECES = st.sampled_from([*"0123\n\n  -./e[]{:~?Xp", "p edge 3 ", "1" * 30, "NODE_COORD_SECTION\n"])


@given(DOCUMENTS.map(json.dumps) | st.lists(PIECES, max_size=20).map("".join))
def test_any_content_gets_a_verdict(content):
    for task in TASKS:
        assert check(task, content.encode()).status in ("ok", "invalid", "undecided")
