from itertools import islice

from tests.solver.kit import require


def value(instance, answer):
    numbers = map(int, instance.split())
    num_rows, num_columns = islice(numbers, 2)
    costs = list(islice(numbers, num_columns))
    listed = list(map(int, answer.split()))
    chosen = set(listed)
    require(len(chosen) == len(listed) and min(chosen) >= 1 and max(chosen) <= num_columns)
    for _ in range(num_rows):
        columns = list(islice(numbers, next(numbers)))
        require(not chosen.isdisjoint(columns))
    return sum(costs[column - 1] for column in chosen)
