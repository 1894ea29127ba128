"""Greedy: drops sources and sinks, and else deletes a vertex of greatest in- times out-degree."""

import heapq
import sys


def read_graph() -> list[list[int]]:
    lines = (line.split() for line in sys.stdin if not line.lstrip().startswith("%"))
    size = int(next(filter(None, lines))[0])
    return [[int(word) - 1 for word in next(lines, [])] for _ in range(size)]


class Digraph:
    def __init__(self, lists: list[list[int]]) -> None:
        self.heads = [set(heads) for heads in lists]
        self.tails: list[set[int]] = [set() for _ in lists]
        for tail, heads in enumerate(lists):
            for head in heads:
                self.tails[head].add(tail)

    def score(self, vertex: int) -> int:
        return len(self.heads[vertex]) * len(self.tails[vertex])

    def remove(self, start: int) -> None:
        """Takes away the vertex's arcs, and those of all that become sources or sinks."""
        pending = [start]
        while pending:
            vertex = pending.pop()
            for forward, backward in ((self.heads, self.tails), (self.tails, self.heads)):
                while forward[vertex]:
                    other = forward[vertex].pop()
                    backward[other].discard(vertex)
                    if not backward[other]:
                        pending.append(other)


def main() -> None:
    graph = Digraph(read_graph())
    vertices = range(len(graph.heads))
    for vertex in vertices:
        if graph.score(vertex) == 0:
            graph.remove(vertex)
    # Scores only fall, so an entry is brought up to date when it comes to the front.
    queue = sorted((-graph.score(vertex), vertex) for vertex in vertices)
    while queue:
        key, vertex = heapq.heappop(queue)
        score = graph.score(vertex)
        if 0 < score < -key:
            heapq.heappush(queue, (-score, vertex))
        elif score > 0:
            print(vertex + 1)
            graph.remove(vertex)


if __name__ == "__main__":
    main()
