"""Local search: moves single vertices to the other side for as long as that gains weight."""

import sys

MAX_SWEEPS = 30


def read_graph() -> list[list[tuple[int, float]]]:
    lines = (words for words in map(str.split, sys.stdin) if words and words[0][0] != "#")
    neighbours: list[list[tuple[int, float]]] = [[] for _ in range(int(next(lines)[0]))]
    for words in lines:
        first, second, weight = int(words[0]) - 1, int(words[1]) - 1, float(words[2])
        neighbours[first].append((second, weight))
        neighbours[second].append((first, weight))
    return neighbours


def main() -> None:
    neighbours = read_graph()
    signs = [1] * len(neighbours)
    for _ in range(MAX_SWEEPS):
        before = signs.copy()
        for vertex, edges in enumerate(neighbours):
            if signs[vertex] * sum(signs[other] * weight for other, weight in edges) > 0:
                signs[vertex] *= -1
        if signs == before:
            break
    print("\n".join("0" if sign > 0 else "1" for sign in signs))


if __name__ == "__main__":
    main()
