from tests.solver.kit import require
from tests.solver.plain.graphs import counted_vertices, damage_counted, records

damage = damage_counted


def value(instance, answer):
    lines = records(instance)
    chosen = counted_vertices(answer, int(next(lines)[2]))
    require(not any(chosen.isdisjoint(map(int, members)) for members in lines))
    return len(chosen)
