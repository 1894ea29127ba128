"""Duplex links on the CELAR frequency plan, which interfere with their neighbours in a ring.

A hidden assignment keeps all separations, so K is 0. Of easy instances, only every other is so.
"""

import numpy as np
from numpy.typing import ArrayLike

from tcsexam_fast import Generated

DUPLEX_DISTANCE = 238
LOWER_FREQUENCIES = np.r_[16:157:14, 414:555:14]
CATEGORY_SIZES = (22, 18, 12, 8)
COSTS = (1000, 100, 10, 1)
CONSTRAINTS_PER_LINK = 7
NEIGHBOURHOOD = 24
USUAL_SEPARATION = 120


def listed(values: ArrayLike, brackets: str = "[]") -> str:
    return brackets[0] + ",".join(map(str, np.ravel(values).tolist())) + brackets[1]


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    is_planted = index % 2 == 0 or difficulty != "easy"
    num_pairs = size // 2
    num_links = 2 * num_pairs
    bands = [rng.permutation(LOWER_FREQUENCIES)[:count] for count in CATEGORY_SIZES]
    categories = [np.sort([*band, *(band + DUPLEX_DISTANCE)]) for band in bands]
    category = rng.integers(len(bands), size=num_pairs)
    lower = np.choose(category, [rng.choice(band, num_pairs) for band in bands])
    hidden = rng.permuted(np.stack([lower, lower + DUPLEX_DISTANCE], axis=1), axis=1).ravel()

    count = CONSTRAINTS_PER_LINK * num_links
    first = rng.integers(num_links, size=count)
    second = (first + rng.integers(1, NEIGHBOURHOOD, count)) % num_links
    first, second = np.unique(np.sort([first, second], axis=0), axis=1)
    distance = rng.exponential(USUAL_SEPARATION, len(first)).astype(int)
    keep = first // 2 != second // 2
    if is_planted:
        keep &= abs(hidden[first] - hidden[second]) > distance

    items = {
        "costs": listed(COSTS),
        "num_categories": len(categories),
        "categories": "[" + ",".join(listed(values, "{}") for values in categories) + "]",
        "min_freq": LOWER_FREQUENCIES.min(),
        "max_freq": LOWER_FREQUENCIES.max() + DUPLEX_DISTANCE,
        "num_variables": num_links,
        "domains": listed(category.repeat(2) + 1),
        "num_hardconstraints": num_pairs,
        "hardctrx": listed(range(1, num_links, 2)),
        "hardctry": listed(range(2, num_links + 1, 2)),
        "hardctrk": listed([DUPLEX_DISTANCE] * num_pairs),
        "num_softconstraints": keep.sum(),
        "softctrx": listed(first[keep] + 1),
        "softctry": listed(second[keep] + 1),
        "softctrk": listed(distance[keep]),
        "softctrw": listed(rng.integers(1, len(COSTS) + 1, keep.sum())),
    }
    return Generated(
        files=("".join(f"{name}= {value};\n" for name, value in items.items()).encode(),),
        answer=(f"f = {listed(hidden)};\n".encode(),),
        best_known=0 if is_planted else None,
    )
