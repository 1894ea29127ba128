"""Truth tables of adders, multipliers, comparators, ALUs and control logic, in turn."""

import numpy as np
from tcsexam_fast._tasks.generating.circuit_families import FAMILIES

from tcsexam_fast import Generated


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    builder, outputs = FAMILIES[index % len(FAMILIES)].build(size, rng.bytes(32), wasteful=False)
    files = (builder.truth_table(outputs),), (builder.aiger(outputs),)
    return Generated(*files, is_optimal=difficulty == "easy")
