"""A valid object of each family, and the ways in which people and programs write it."""

import json
import sys
from itertools import product

import numpy as np
from tcsexam_fast._constructions.mols import field_squares

from tests.construction.kit import bubble_sort, from_edges

PETERSEN = sorted(
    tuple(sorted(edge))
    for v in range(5)
    for edge in ((v, (v + 1) % 5), (v, v + 5), (v + 5, (v + 2) % 5 + 5))
)
HAMMING = [np.convolve(word, [1, 1, 0, 1]) % 2 for word in product((0, 1), repeat=4)]
ROOTS = list(product((0.5, -0.5), repeat=4))
FIVE_QUBITS = [np.roll([1, 2, 2, 1, 0], shift) for shift in range(4)]
GRID = [(x / 8, y / 8) for x, y in product((1, 4, 7), repeat=2)]

# The family, its parameters, its key in JSON, and the object.
OBJECTS = {
    "edges": ("girth5", {}, "edges", PETERSEN),
    "cage": ("cage", {}, "adjacency", from_edges(10, PETERSEN)),
    "ramsey": ("ramsey", {"s": 3, "t": 5}, "matrix", from_edges(10, PETERSEN)),
    "code": ("binary-code", {"distance": 3}, "words", HAMMING),
    "covering": ("covering-code", {"radius": 1}, "words", HAMMING),
    "capset": ("capset", {}, "points", list(product((1, 2), repeat=4))),
    "circles": ("circles-in-square", {}, "centers", GRID),
    "kissing": ("kissing", {}, "points", ROOTS),
    "integer kissing": ("kissing", {"dimension": 4}, "vectors", (2 * np.array(ROOTS)).astype(int)),
    "sphere": ("spherical-code", {"dimension": 4}, "points", np.array(ROOTS) * [1, 2.5, 1, 0.25]),
    "mols": ("mols", {}, "squares", field_squares(5, 3).reshape(15, 5)),
    "quantum": ("quantum-code", {}, "generators", FIVE_QUBITS),
    "network": ("sorting-network", {}, "network", bubble_sort(5)),
    "metric": ("tsp-gap", {}, "cost", 1.5 * (2 - from_edges(10, PETERSEN) - 2 * np.eye(10))),
    "colouring": ("vdw", {"k": 3}, "coloring", [[0, 0, 1, 1, 0, 0, 1, 1]]),
}


def lines(rows, separator=" ", form=str):
    return "".join(separator.join(map(form, row)) + "\n" for row in rows)


def indexed(rows):
    return [[number, *row] for number, row in enumerate(rows)]


def names(rows):
    return [f"x{column}" for column in range(len(rows[0]))]


def printed(table, form):
    with np.printoptions(threshold=sys.maxsize, linewidth=20):
        return form(table)


def spellings(key, table):
    table = np.array(table)
    rows = table.tolist()
    found = {
        "blanks": lines(rows),
        "tabs and CRLF": lines(rows, "\t").replace("\n", "\r\n"),
        "CSV": lines([names(rows), *rows], ","),
        "quoted CSV": lines(rows, ",", '"{}"'.format),
        "spreadsheet": f"Found in May 2024;;\n;;\n{lines(rows, ';')};;\n",
        "comments": f"# 1 2 3\n```\n{lines(rows).replace(chr(10), ' % 7' + chr(10))}```\n",
        "savetxt": lines(rows, " ", "{:.18e}".format),
        "print": printed(table, str),
        "repr": printed(table, repr),
        "dtype": printed(table.astype(np.float32), repr),
        "assigned": "best = [" + ",\n        ".join(map(str, map(tuple, rows))) + "]",
        "NumPy's scalars": str([list(row) for row in table.astype(np.float64)]),
        "Mathematica": str(rows).replace("[", "{").replace("]", "}"),
        "MATLAB": f"A = [{lines(rows).replace(chr(10), '; ')}];",
        "JSON": json.dumps({"name": "try 2", key: rows, "seed": 7}, indent=1),
        "strings": json.dumps({key: [list(map(str, row)) for row in rows]}),
        "dictionary": str({key: rows}),
        "labelled": f"seed = 7\n{key.title()}:\n{lines(rows)}",
    }
    if len(rows) > 1:
        found["pandas"] = lines([["", *names(rows)], *indexed(rows)], ",")
        found["pandas, no names"] = lines([["", *range(len(rows[0]))], *indexed(rows)], ",")
    if len(rows) > 1 and len(rows[0]) > 2:
        found["size line"] = f"{len(rows)} {len(rows[0])}\n{lines(rows)}"
    if table.dtype.kind == "f":
        found["decimal commas"] = lines(rows, ";").replace(".", ",")
        found["fractions"] = lines(rows, " ", lambda x: "{}/{}".format(*x.as_integer_ratio()))
    elif len(rows[0]) > 2 and table.min() >= 0:
        found["words"] = lines(rows, "")
        found["words in JSON"] = json.dumps({key: lines(rows, "").split()})
    if key == "generators":
        found["letters"] = lines(rows, "", "IXZY".__getitem__)
    return {name: text.encode() for name, text in found.items()}
