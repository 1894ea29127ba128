"""Swaps the locations of two facilities while that lowers the cost, within a bound on work."""

import sys
from itertools import combinations, cycle, islice

Matrix = list[list[int]]

WORK = 1_000_000


def swap_change(flows: Matrix, distances: Matrix, places: list[int], i: int, j: int) -> int:
    p, q = places[i], places[j]
    change = (flows[i][i] - flows[j][j]) * (distances[q][q] - distances[p][p])
    change += (flows[i][j] - flows[j][i]) * (distances[q][p] - distances[p][q])
    for k, r in enumerate(places):
        if k != i and k != j:
            change += (flows[i][k] - flows[j][k]) * (distances[q][r] - distances[p][r])
            change += (flows[k][i] - flows[k][j]) * (distances[r][q] - distances[r][p])
    return change


def main() -> None:
    size, *numbers = map(int, sys.stdin.buffer.read().decode("utf-8-sig").split())
    matrices = [numbers[start : start + size] for start in range(0, len(numbers), size)]
    flows, distances = matrices[:size], matrices[size:]
    places = list(range(size))
    failures = 0
    for i, j in islice(cycle(combinations(range(size), 2)), WORK // size):
        failures += 1
        if swap_change(flows, distances, places, i, j) < 0:
            places[i], places[j] = places[j], places[i]
            failures = 0
        elif failures >= size * (size - 1) // 2:
            break
    print(*(place + 1 for place in places))


if __name__ == "__main__":
    main()
