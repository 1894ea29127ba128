from tests.solver.kit import require
from tests.solver.plain.graphs import dimacs_graph


def value(instance, answer):
    size, edges = dimacs_graph(instance)
    declared, *colours = map(int, answer.split())
    require(declared >= 1 and len(colours) == size)
    require(all(1 <= colour <= size for colour in colours))
    require(all(u == v or colours[u - 1] != colours[v - 1] for u, v in edges))
    return len(set(colours))
