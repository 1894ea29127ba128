from tests.solver.kit import require
from tests.solver.plain.graphs import pace_graph, records


def value(instance, answer):
    size, edges = pace_graph(instance)
    edits = [(int(u), int(v)) for u, v in records(answer, comment=None)]
    require(len({(min(edit), max(edit)) for edit in edits if edit[0] != edit[1]}) == len(edits))
    closed = {vertex: {vertex} for vertex in range(1, size + 1)}
    for u, v in edges + edits:
        closed[u] ^= {v}
        closed[v] ^= {u}
    # In a union of cliques, neighbours have the same closed neighbourhood.
    while closed:
        vertex, cluster = closed.popitem()
        require(all(closed.pop(other) == cluster for other in cluster - {vertex}))
    return len(edits)


def damage(random, answer):
    """Toggles the edits among a few vertices, which sometimes joins or splits whole clusters."""
    edits = {frozenset(line.split()) for line in answer.splitlines()}
    centre, *others = (
        b"%d" % vertex for vertex in random.sample(range(1, 9), random.randint(2, 3))
    )
    edits ^= {frozenset((centre, other)) for other in others}
    return b"\n".join(sorted(b" ".join(sorted(edit)) for edit in edits))
