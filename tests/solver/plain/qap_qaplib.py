from tests.solver.kit import require


def value(instance, answer):
    size, *numbers = map(int, instance.split())
    rows = [numbers[start : start + size] for start in range(0, len(numbers), size)]
    flows, distances = rows[:size], rows[size:]
    places = [int(word) - 1 for word in answer.split()]
    require(sorted(places) == list(range(size)))
    total = 0
    for flow_row, place in zip(flows, places, strict=True):
        distance_row = distances[place]
        total += sum(flow * distance_row[to] for flow, to in zip(flow_row, places, strict=True))
    return total
