from tests.solver.kit import require
from tests.solver.plain.graphs import records


def value(instance, answer):
    lines = records(instance, b"#")
    sides = list(map(int, answer.split()))
    require(len(sides) == int(next(lines)[0]) and set(sides) <= {0, 1})
    cut = 0.0
    for u, v, weight in lines:
        if sides[int(u) - 1] != sides[int(v) - 1]:
            cut += float(weight)
    return float(f"{cut:.12g}")


def damage(random, answer):
    return b"\n".join(random.choice((b"0", b"1")) for _ in answer.split())
