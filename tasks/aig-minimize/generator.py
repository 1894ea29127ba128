"""Wastefully built adders, multipliers, comparators, ALUs and control logic, in turn."""

import numpy as np
from tcsexam_fast._tasks.generating.circuit_families import FAMILIES

from tcsexam_fast import Generated


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    family = FAMILIES[index % len(FAMILIES)]
    num_inputs = round(family.inputs_for(round(size * rng.uniform(0.8, 1.2))))
    seed = rng.bytes(32)
    instance, outputs = family.build(num_inputs, seed, wasteful=True)
    answer, answer_outputs = family.build(num_inputs, seed, wasteful=False)
    return Generated(files=(instance.aiger(outputs),), answer=(answer.aiger(answer_outputs),))
