"""Greedy: always chooses the vertex that dominates the most new ones."""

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
    reach = read_graph()
    for vertex, others in enumerate(reach):
        others.append(vertex)
    is_open = [True] * len(reach)
    chosen = []
    # Gains only fall, so an entry is brought up to date when it comes to the front.
    queue = sorted((-len(others), vertex) for vertex, others in enumerate(reach))
    while queue:
        key, vertex = heapq.heappop(queue)
        gain = sum(is_open[other] for other in reach[vertex])
        if gain == -key:
            chosen.append(vertex + 1)
            for other in reach[vertex]:
                is_open[other] = False
        elif gain > 0:
            heapq.heappush(queue, (-gain, vertex))
    print(len(chosen), *chosen, sep="\n")


if __name__ == "__main__":
    main()
