from tests.solver.kit import require
from tests.solver.plain.graphs import change_vertices, pace_graph, records


def value(instance, answer):
    size, edges = pace_graph(instance)
    (letter, problem, declared_size, count), *lines = records(answer)
    listed = [int(word) for (word,) in lines]
    require((letter, problem, int(declared_size), int(count)) == (b"s", b"vc", size, len(listed)))
    cover = set(listed)
    require(all(1 <= vertex <= size for vertex in cover))
    require(all(u in cover or v in cover for u, v in edges))
    return len(listed)


def damage(random, answer):
    words = answer.split()
    vertices = change_vertices(random, words[4:])
    return b"\n".join([b" ".join([*words[:3], b"%d" % len(vertices)]), *vertices])
