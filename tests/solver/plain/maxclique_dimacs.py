from itertools import combinations

from tests.solver.kit import require
from tests.solver.plain.graphs import damage_counted, dimacs_graph

damage = damage_counted


def value(instance, answer):
    size, edges = dimacs_graph(instance)
    count, *clique = map(int, answer.split())
    require(1 <= count == len(clique) == len(set(clique)))
    require(all(1 <= vertex <= size for vertex in clique))
    edges = set(edges)
    require(all((u, v) in edges or (v, u) in edges for u, v in combinations(clique, 2)))
    return count
