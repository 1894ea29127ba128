"""Halves the graph twice, each time along a breadth-first order from a far vertex."""

import sys


def read_graph() -> list[list[int]]:
    lines = (line.split() for line in sys.stdin if not line.lstrip().startswith("%"))
    size = int(next(filter(None, lines))[0])
    return [[int(word) - 1 for word in next(lines, [])] for _ in range(size)]


def breadth_first(neighbours: list[list[int]], part: list[int]) -> list[int]:
    """The vertices of a part, searched from its first, one component after another."""
    unseen = set(part)
    order = []
    for root in part:
        if root not in unseen:
            continue
        unseen.remove(root)
        component = [root]
        for vertex in component:
            found = unseen.intersection(neighbours[vertex])
            unseen -= found
            component += found
        order += component
    return order


def halve(neighbours: list[list[int]], part: list[int]) -> list[list[int]]:
    order = breadth_first(neighbours, breadth_first(neighbours, part)[::-1])
    return [order[: len(order) // 2], order[len(order) // 2 :]]


def main() -> None:
    neighbours = read_graph()
    halves = halve(neighbours, list(range(len(neighbours))))
    quarters = [quarter for half in halves for quarter in halve(neighbours, half)]
    blocks = {vertex: block for block, quarter in enumerate(quarters) for vertex in quarter}
    print("\n".join(str(blocks[vertex]) for vertex in range(len(neighbours))))


if __name__ == "__main__":
    main()
