"""Grows trees depth first, from the lightest free vertex and towards the lightest neighbour."""

import sys


def main() -> None:
    size, num_edges, greatest_depth, *numbers = map(int, sys.stdin.read().split())
    weights, ends = numbers[:size], numbers[size : size + 2 * num_edges]
    neighbours: list[list[int]] = [[] for _ in range(size)]
    for first, second in zip(ends[::2], ends[1::2], strict=True):
        neighbours[first].append(second)
        neighbours[second].append(first)

    parents: dict[int, int] = {}
    stack = [(root, -1, 0) for root in sorted(range(size), key=lambda vertex: -weights[vertex])]
    while stack:
        vertex, parent, depth = stack.pop()
        if vertex in parents:
            continue
        parents[vertex] = parent
        if depth < greatest_depth:
            heaviest_first = sorted(neighbours[vertex], key=lambda other: -weights[other])
            stack += [(other, vertex, depth + 1) for other in heaviest_first]
    print(*(parents[vertex] for vertex in range(size)))


if __name__ == "__main__":
    main()
