"""What the tests and benchmarks of constructions share."""

import csv
from itertools import pairwise, product

import numpy as np

from tcsexam_fast import check, tasks
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._verify.constructions import helpers, objects
from tcsexam_fast._verify.constructions.checking import WitnessChecker
from tcsexam_fast._verify.constructions.task import ConstructionTask

TASKS = [task.id for task in tasks() if isinstance(find_task(task.id), ConstructionTask)]
RECIPES = {family: helpers.of(family).RECIPE for family in helpers.families_with("RECIPE")}
NO_CAP = 10**9


def agrees(family, witness, violations, **params):
    """Asserts that the checker finds just these violations. Returns its verdict."""
    quick = check(family, witness, params=params)
    counted = check(family, witness, params=params, count_violations=NO_CAP)
    assert (counted.status, counted.violations) == (
        "invalid" if violations else "ok",
        len(violations),
    )
    assert (quick.status, quick.value, quick.violations) == (counted.status, counted.value, None)
    if violations:
        assert quick.culprit in violations and quick.culprit == counted.culprit
        capped = check(family, witness, params=params, count_violations=2)
        assert capped.violations == min(2, len(violations))
    return quick


def read_witness(task, path, number=1, **params):
    return WitnessChecker.of(find_task(task), params).reader.many(path)[number - 1]


def read_rows(task, path, **params):
    return objects.number_rows(read_witness(task, path, **params))


def read_matrix(path, number=1):
    graph = objects.neighbour_sets(read_witness("cage", path, number))
    return np.array([[other in row for other in range(len(graph))] for row in graph], np.uint8)


def published(folder):
    """Each row of a folder's expected.tsv, with its parameters as a dictionary."""
    with open(folder / "expected.tsv") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            words = row["parameters"].split()
            yield row | {"params": dict(word.split("=") for word in words if "=" in word)}


def random_graph(rng, order, density):
    upper = np.triu(rng.random((order, order)) < density, 1)
    return (upper | upper.T).astype(np.uint8)


def from_edges(order, edges):
    matrix = np.zeros((order, order), np.uint8)
    for one, other in edges:
        matrix[one, other] = matrix[other, one] = 1
    return matrix


def three_paths(length):
    """Two vertices that three paths of `length` edges join."""
    edges = []
    for path in range(3):
        stops = [0, *range(2 + path * (length - 1), 2 + (path + 1) * (length - 1)), 1]
        edges += pairwise(stops)
    return edges


def bubble_sort(wires):
    return [(low, low + 1) for end in range(wires - 1, 0, -1) for low in range(end)]


def grid_centres(side):
    return np.array(list(product((np.arange(side) + 0.5) / side, repeat=2)))
