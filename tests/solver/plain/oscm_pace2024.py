from tests.solver.kit import require
from tests.solver.plain.graphs import records


def value(instance, answer):
    lines = records(instance)
    num_fixed, num_free = map(int, next(lines)[2:4])
    order = [int(word) for (word,) in records(answer, comment=None)]
    require(sorted(order) == list(range(num_fixed + 1, num_fixed + num_free + 1)))
    place = {vertex: place for place, vertex in enumerate(order)}
    edges = (sorted(map(int, words)) for words in lines)
    return inversions([free for _, free in sorted((u, place[v]) for u, v in edges)])


def inversions(numbers):
    """Counts them while sorting the list in place, by merging."""
    if len(numbers) < 2:
        return 0
    left, right = numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]
    count = inversions(left) + inversions(right)
    smaller = 0
    for number in left:
        while smaller < len(right) and right[smaller] < number:
            smaller += 1
        count += smaller
    numbers[:] = sorted(left + right)
    return count


def damage(random, answer):
    lines = answer.splitlines()
    return b"\n".join(random.sample(lines, len(lines)))
