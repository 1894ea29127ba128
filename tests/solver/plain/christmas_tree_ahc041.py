from tests.solver.kit import require


def value(instance, answer):
    size, num_edges, greatest_depth, *numbers = map(int, instance.split())
    weights, ends = numbers[:size], numbers[size : size + 2 * num_edges]
    edges = set(zip(ends[::2], ends[1::2], strict=True))
    listed = list(map(int, answer.split()))
    require(listed and len(listed) % size == 0 and min(listed) >= -1 and max(listed) < size)
    parents = listed[-size:]
    total = 1
    for vertex, parent in enumerate(parents):
        require(parent == -1 or (vertex, parent) in edges or (parent, vertex) in edges)
        depth = 0
        while parent != -1:
            parent = parents[parent]
            depth += 1
            require(depth <= greatest_depth)
        total += (depth + 1) * weights[vertex]
    return total
