"""Witnesses in each file format, for each family of constructions."""

import functools
import io
import json

import numpy as np
from tcsexam_fast._constructions.mols import field_squares

from tcsexam_fast import InputError, check, check_many, tasks
from tests.construction.kit import TASKS, bubble_sort, grid_centres
from tests.construction.test_input import PENTAGON, TSPLIB, explicit, npy
from tests.fuzz.scratch import scratch_folder
from tests.fuzz.target import BUDGET, Target, accepted, one_in

_LARGEST_SEED_BYTES = 4000
_GRAPHS = [
    b">>graph6<<Dhc\nD~{\n",
    b"```\n:DaY_~\n```\n",
    b"IheA@GUAo",
    b"c a ring\np edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n",
    b"from;to\n5 5\n0 1\n1 2\n2 3\n3 4\n4 0\n",
    b'{"n": 5, "edges": [[0,1],[1,2],[2,3],[3,4],[4,0]]}',
]
_CITIES = [
    explicit("UPPER_ROW", "3 4\n5"),
    TSPLIB.format("EUC_2D", "NODE_COORD", "1 0 0\n2 2.5 0\n3 0 4.4").encode(),
    b'{"points": [[0, 0], [0, 1], [3, 0.5], [1, 1], [2, 2], [5, "1/3"]]}',
    json.dumps({"adjacency": PENTAGON.tolist()}).encode(),
]
_AXES = np.vstack([np.eye(3, dtype=int), -np.eye(3, dtype=int)])

# For each: parameters, the key in JSON, a valid table, and further files.
_FAMILIES = {
    "binary-code": ({"distance": 3, "length": 5}, "words", [[0] * 5, [1] * 5], [b"[0, 7]"]),
    "cage": ({}, "adjacency", PENTAGON, _GRAPHS),
    "capset": ({}, "points", [[0, 0, 2], [0, 1, 2], [1, 0, 0]], []),
    "circles-in-square": (
        {},
        "centers",
        grid_centres(3),
        [
            b"2 4\n-1 0\n1 0\n",
            b"x;y\n0,2;0,2\n0,4;0,2\n",
            b'{"radius": 0.1, "centers": [[0.1, 0.1], [0.3, 0.1]]}',
        ],
    ),
    "covering-code": ({"radius": 1}, "code", [[0, 0, 0], [1, 1, 1]], []),
    "girth5": ({}, "matrix", PENTAGON, _GRAPHS),
    "kissing": ({}, "vectors", _AXES, [b"0.6 0.8\n-3/5 8e-1\n"]),
    "mols": ({}, "squares", field_squares(5, 2), [b"123\n231\n312\n\n123\n312\n231\n"]),
    "quantum-code": (
        {},
        "generators",
        [[1] * 4, [2] * 4],
        [b"+XZZX_\n-_XZZX\nX_XZZ\nZXIXZ\n", b"1111|0000\n0000|1111\n"],
    ),
    "ramsey": ({"s": 3, "t": 4}, "matrix", PENTAGON, _GRAPHS),
    "sorting-network": (
        {},
        "network",
        bubble_sort(5),
        [
            b"[(0,2),(1,3)]\n[(0,1),(2,3)]\n[(1,2)]\n",
            json.dumps({"N": 20, "nw": bubble_sort(20)}).encode(),
        ],
    ),
    "spherical-code": (
        {},
        "points",
        _AXES,
        [b'{"points": [["1", "1", "0"], ["0", "7.5", "7.5"]]}'],
    ),
    "tsp-gap": ({}, "cost", 2 - PENTAGON - 2 * np.eye(5, dtype=int), _CITIES),
    "vdw": ({"k": 3}, "coloring", [0, 0, 1, 1, 0, 0, 1, 1], [b"1 1 2 2\n1 2 1 2\n"]),
}


def npy_header(dtype, shape):
    stream = io.BytesIO()
    fields = {"descr": dtype, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(stream, fields)
    return stream.getvalue()


def _seeds(name):
    if name in TASKS:
        baseline = (tasks(name).folder / "baseline.txt").read_bytes()
        yield (baseline[:_LARGEST_SEED_BYTES],)
    if name in _FAMILIES:
        _, key, table, others = _FAMILIES[name]
        table = np.array(table)
        rows = table.reshape(-1, table.shape[-1]).tolist()
        spelt = ["\n".join(blank.join(map(str, row)) for row in rows) for blank in (" ", "")]
        spelt += [json.dumps(each) for each in ({key: table.tolist()}, [table.tolist()] * 2)]
        arrays = (table, table.astype("f4"), np.asfortranarray([table, table]).astype(">f8"))
        yield from ((each,) for each in (*map(str.encode, spelt), *map(npy, arrays), *others))


def grade(name, content):
    options = {"budget": BUDGET, "params": _FAMILIES[name][0] if name in _FAMILIES else {}}
    options["count_violations"] = 50 if one_in(3, content) else None
    verdicts = check_many(name, content, threads=1, **options)
    if len(verdicts) == 1 and one_in(20, content):
        try:
            check(name, content, plot=scratch_folder() / "plot.svg", **options)
        except InputError as error:
            assert "plot" in str(error) or "picture" in str(error), error
    return sum(map(accepted, verdicts)) == len(verdicts)


TARGETS = [
    Target(name, functools.partial(_seeds, name), functools.partial(grade, name))
    for name in sorted({*_FAMILIES, *TASKS})
]
