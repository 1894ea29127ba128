from collections import Counter

from tests.solver.kit import require
from tests.solver.plain.graphs import metis_graph


def value(instance, answer):
    graph = metis_graph(instance)
    blocks = list(map(int, answer.split()))
    require(len(blocks) == len(graph) and set(blocks) <= {0, 1, 2, 3})
    require(max(Counter(blocks).values()) <= 103 * -(-len(graph) // 4) // 100)
    return sum(u < v and blocks[u - 1] != blocks[v - 1] for u in graph for v in graph[u])
