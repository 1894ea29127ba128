import math
import re

from tests.solver.kit import require
from tests.solver.plain.tsplib import parts


def squares(a, b):
    dx, dy = a[0] - b[0], a[1] - b[1]
    return dx * dx + dy * dy


def att(a, b):
    exact = math.sqrt(squares(a, b) / 10)
    rounded = int(exact + 0.5)
    return rounded + 1 if rounded < exact else rounded


def geo(a, b):
    lat_a, lon_a, lat_b, lon_b = (
        3.141592 * (int(v) + 5 * (v - int(v)) / 3) / 180 for v in (*a, *b)
    )
    q1, q2, q3 = math.cos(lon_a - lon_b), math.cos(lat_a - lat_b), math.cos(lat_a + lat_b)
    return int(6378.388 * math.acos(0.5 * ((1 + q1) * q2 - (1 - q1) * q3)) + 1)


METRICS = {
    "EUC_2D": lambda a, b: int(math.sqrt(squares(a, b)) + 0.5),
    "CEIL_2D": lambda a, b: math.ceil(math.sqrt(squares(a, b))),
    "ATT": att,
    "GEO": geo,
}


def listed_cells(layout, size):
    """The row and column of each entry of a matrix, in the order of the file."""
    cells = [(a, b) for a in range(1, size + 1) for b in range(1, size + 1)]
    if layout == "FULL_MATRIX":
        return cells
    if layout.endswith("COL"):
        cells = [(b, a) for a, b in cells]
    upper = layout.startswith("UPPER")
    return [(a, b) for a, b in cells if ("DIAG" in layout if a == b else (a < b) == upper)]


def value(instance, answer):
    header, sections = parts(instance)
    size = int(header["DIMENSION"])
    tour = list(map(int, re.sub(rb"(?<!\S)c.*", b"", answer).split()))
    require(sorted(tour) == list(range(1, size + 1)))
    edges = zip(tour, tour[1:] + tour[:1], strict=True)
    if header["EDGE_WEIGHT_TYPE"] == "EXPLICIT":
        entries = (int(word) for row in sections["EDGE_WEIGHT_SECTION"] for word in row)
        matrix = dict(zip(listed_cells(header["EDGE_WEIGHT_FORMAT"], size), entries, strict=True))
        return sum(matrix[a, b] if (a, b) in matrix else matrix[b, a] for a, b in edges)
    points = {int(city): (float(x), float(y)) for city, x, y in sections["NODE_COORD_SECTION"]}
    metric = METRICS[header["EDGE_WEIGHT_TYPE"]]
    return sum(metric(points[a], points[b]) for a, b in edges)
