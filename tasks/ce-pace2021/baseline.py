"""Greedy: grows each cluster from a vertex, by neighbours adjacent to most of its members."""

import sys
from itertools import combinations


def read_graph() -> list[list[int]]:
    lines = (words for words in map(str.split, sys.stdin) if words and words[0][0] != "c")
    neighbours: list[list[int]] = [[] for _ in range(int(next(lines)[2]))]
    for words in lines:
        first, second = int(words[0]) - 1, int(words[1]) - 1
        neighbours[first].append(second)
        neighbours[second].append(first)
    return neighbours


def find_clusters(neighbours: list[set[int]]) -> list[set[int]]:
    free = set(range(len(neighbours)))
    clusters = []
    for seed in sorted(free, key=lambda vertex: -len(neighbours[vertex])):
        if seed not in free:
            continue
        cluster = {seed}
        candidates = neighbours[seed] & free
        for vertex in sorted(candidates, key=lambda vertex: -len(neighbours[vertex] & candidates)):
            if 2 * len(neighbours[vertex] & cluster) > len(cluster):
                cluster.add(vertex)
        free -= cluster
        clusters.append(cluster)
    return clusters


def main() -> None:
    neighbours = [set(others) for others in read_graph()]
    for cluster in find_clusters(neighbours):
        edits = [(u, v) for u, v in combinations(cluster, 2) if v not in neighbours[u]]
        edits += [(u, v) for u in cluster for v in neighbours[u] - cluster if u < v]
        sys.stdout.writelines(f"{u + 1} {v + 1}\n" for u, v in edits)


if __name__ == "__main__":
    main()
