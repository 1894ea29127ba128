"""Greedy colouring: by falling degree, each vertex gets the lowest colour that is free."""

import sys
from itertools import count


def read_graph() -> list[set[int]]:
    size = 0
    edges = []
    for words in map(str.split, sys.stdin):
        if words[:1] == ["p"]:
            size = int(words[2])
        elif words[:1] == ["e"] and words[1] != words[2]:
            edges.append((int(words[1]) - 1, int(words[2]) - 1))
    size = max(size, max(map(max, edges), default=-1) + 1)
    neighbours: list[set[int]] = [set() for _ in range(size)]
    for first, second in edges:
        neighbours[first].add(second)
        neighbours[second].add(first)
    return neighbours


def main() -> None:
    neighbours = read_graph()
    colours = [0] * len(neighbours)
    for vertex in sorted(range(len(neighbours)), key=lambda vertex: -len(neighbours[vertex])):
        taken = {colours[other] for other in neighbours[vertex]}
        colours[vertex] = next(colour for colour in count(1) if colour not in taken)
    print(max(colours, default=1), *colours, sep="\n")


if __name__ == "__main__":
    main()
