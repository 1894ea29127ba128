"""What the plain checkers of graph tasks share."""

from tests.solver.kit import require


def records(content, comment=b"c"):
    """The words of each line that is neither blank nor a comment."""
    for line in content.splitlines():
        words = line.split()
        if words and not (comment and words[0].startswith(comment)):
            yield words


def pace_graph(content):
    lines = records(content)
    return int(next(lines)[2]), [(int(u), int(v)) for u, v in lines]


def dimacs_graph(content):
    lines = records(content)
    size = int(next(lines)[2])
    return size, [(int(u), int(v)) for kind, u, v, *_ in lines if kind == b"e"]


def metis_graph(content):
    """Each vertex's neighbours."""
    header, *lines = (line for line in content.splitlines() if not line.startswith(b"%"))
    lists = {u: list(map(int, line.split())) for u, line in enumerate(lines, 1)}
    return {u: lists.get(u, []) for u in range(1, int(header.split()[0]) + 1)}


def counted_vertices(answer, size):
    count, *listed = (int(word) for (word,) in records(answer))
    chosen = set(listed)
    require(count == len(chosen) and all(1 <= vertex <= size for vertex in chosen))
    return chosen


def change_vertices(random, vertices):
    """The words of a vertex list, with one dropped, one added, or both."""
    vertices = list(vertices)
    highest = max((int(word) for word in vertices if word.isdigit()), default=1)
    kind = random.randrange(3)
    if kind != 0 and vertices:
        vertices.pop(random.randrange(len(vertices)))
    if kind != 1:
        vertices.append(b"%d" % random.randint(1, highest + 1))
    return vertices


def damage_counted(random, answer):
    """Changes the vertices and keeps their count right."""
    vertices = change_vertices(random, answer.split()[1:])
    return b"\n".join([b"%d" % len(set(vertices)), *vertices])
