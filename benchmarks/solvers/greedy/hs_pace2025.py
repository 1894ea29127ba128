"""Greedy: always chooses the vertex that hits the most new sets."""

import heapq
import sys


def main() -> None:
    lines = (words for words in map(str.split, sys.stdin) if words and words[0][0] != "c")
    num_vertices, num_sets = map(int, next(lines)[2:])
    sets_of: list[list[int]] = [[] for _ in range(num_vertices + 1)]
    for number, words in enumerate(lines):
        for vertex in set(map(int, words)):
            sets_of[vertex].append(number)

    is_open = [True] * num_sets
    chosen = []
    # Gains only fall, so an entry is brought up to date when it comes to the front.
    queue = sorted((-len(sets), vertex) for vertex, sets in enumerate(sets_of) if sets)
    while queue:
        key, vertex = heapq.heappop(queue)
        gain = sum(is_open[number] for number in sets_of[vertex])
        if gain == -key:
            chosen.append(vertex)
            for number in sets_of[vertex]:
                is_open[number] = False
        elif gain > 0:
            heapq.heappush(queue, (-gain, vertex))
    print(len(chosen), *chosen, sep="\n")


if __name__ == "__main__":
    main()
