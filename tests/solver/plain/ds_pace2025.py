from tests.solver.kit import require
from tests.solver.plain.graphs import counted_vertices, damage_counted, pace_graph

damage = damage_counted


def value(instance, answer):
    size, edges = pace_graph(instance)
    chosen = counted_vertices(answer, size)
    dominated = set(chosen)
    for u, v in edges:
        if u in chosen:
            dominated.add(v)
        if v in chosen:
            dominated.add(u)
    require(len(dominated) == size)
    return len(chosen)
