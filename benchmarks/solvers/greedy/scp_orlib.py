"""Takes the column with the least cost for each row that it newly covers, then drops spare ones."""

import heapq
import sys
from array import array
from itertools import islice


def main() -> None:
    numbers = (number for line in sys.stdin for number in map(int, line.split()))
    num_rows, num_columns = islice(numbers, 2)
    costs = list(islice(numbers, num_columns))
    rows_of = [array("i") for _ in costs]
    for row in range(num_rows):
        for column in set(islice(numbers, next(numbers))):
            rows_of[column - 1].append(row)

    # A column's price only rises, so one that is still the cheapest when looked at again is best.
    prices = [(costs[c] / len(rows), c) for c, rows in enumerate(rows_of) if rows]
    heapq.heapify(prices)
    uncovered = set(range(num_rows))
    times_covered = [0] * num_rows
    chosen = []
    while uncovered:
        price, column = heapq.heappop(prices)
        gain = len(uncovered.intersection(rows_of[column]))
        if gain and costs[column] / gain > price:
            heapq.heappush(prices, (costs[column] / gain, column))
        elif gain:
            chosen.append(column)
            uncovered.difference_update(rows_of[column])
            for row in rows_of[column]:
                times_covered[row] += 1

    for column in sorted(chosen, key=costs.__getitem__, reverse=True):
        if any(times_covered[row] == 1 for row in rows_of[column]):
            print(column + 1)
        else:
            for row in rows_of[column]:
                times_covered[row] -= 1


if __name__ == "__main__":
    main()
