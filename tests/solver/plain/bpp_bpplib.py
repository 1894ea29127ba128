from collections import Counter

from tests.solver.kit import require


def value(instance, answer):
    _, capacity, *weights = map(int, instance.split())
    num_bins, *bins = map(int, answer.split())
    require(len(bins) == len(weights) and num_bins < 2**63)
    loads = Counter()
    for weight, chosen in zip(weights, bins, strict=True):
        require(1 <= chosen <= num_bins)
        loads[chosen] += weight
    require(max(loads.values()) <= capacity)
    return num_bins
