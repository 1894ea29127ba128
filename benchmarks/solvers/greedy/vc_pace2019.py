"""Greedy: leaves out a vertex of least remaining degree, and puts its neighbours into the cover."""

import heapq
import sys


def read_graph() -> list[list[int]]:
    lines = (words for words in map(str.split, sys.stdin) if words and words[0][0] != "c")
    neighbours: list[list[int]] = [[] for _ in range(int(next(lines)[2]))]
    for words in lines:
        first, second = int(words[0]) - 1, int(words[1]) - 1
        neighbours[first].append(second)
        neighbours[second].append(first)
    return neighbours


def main() -> None:
    neighbours = [set(others) for others in read_graph()]
    cover = {vertex for vertex, others in enumerate(neighbours) if vertex in others}
    neighbours = [others - cover for others in neighbours]
    queue = sorted((len(others), vertex) for vertex, others in enumerate(neighbours))
    while queue:
        _, vertex = heapq.heappop(queue)
        if vertex in cover:
            continue
        for taken in sorted(neighbours[vertex]):
            cover.add(taken)
            for other in neighbours[taken]:
                neighbours[other].discard(taken)
                heapq.heappush(queue, (len(neighbours[other]), other))
    print(f"s vc {len(neighbours)} {len(cover)}", *(vertex + 1 for vertex in cover), sep="\n")


if __name__ == "__main__":
    main()
