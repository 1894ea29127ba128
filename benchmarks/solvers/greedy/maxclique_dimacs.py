"""Greedy: adds the candidate with the most neighbours among the candidates, until none is left."""

import sys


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
    candidates = set(range(len(neighbours)))
    clique = []
    while candidates:
        best = max(candidates, key=lambda vertex: len(neighbours[vertex] & candidates))
        clique.append(best + 1)
        candidates &= neighbours[best]
    print(len(clique), *clique, sep="\n")


if __name__ == "__main__":
    main()
