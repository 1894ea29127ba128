from collections import Counter

from tests.solver.kit import require
from tests.solver.plain.graphs import change_vertices, metis_graph, records


def value(instance, answer):
    graph = metis_graph(instance)
    deleted = [int(word) for (word,) in records(answer, comment=None)]
    for vertex in deleted:
        del graph[vertex]
    in_degree = Counter(head for heads in graph.values() for head in heads)
    order = [vertex for vertex in graph if in_degree[vertex] == 0]
    for vertex in order:
        for head in graph[vertex]:
            in_degree[head] -= 1
            if in_degree[head] == 0 and head in graph:
                order.append(head)
    require(len(order) == len(graph))
    return len(deleted)


def damage(random, answer):
    return b"\n".join(change_vertices(random, answer.split()))
