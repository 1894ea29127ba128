"""Wastefully built adders, multipliers, comparators, ALUs and control logic, in turn."""

import numpy as np
from tcsexam_fast._tasks.generating.circuit_families import FAMILIES

from tcsexam_fast import Generated


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    # Hashing alone takes all that is known to be waste out of the last.
    families = FAMILIES if difficulty == "easy" else FAMILIES[:-1]
    family = families[index % len(families)]
    num_inputs = round(family.inputs_for(round(size * rng.uniform(0.8, 1.2))))
    seed = rng.bytes(32)
    instance, outputs = family.build(num_inputs, seed, wasteful=True)
    answer, answer_outputs = family.build(num_inputs, seed, wasteful=False)
    files = (instance.aiger(outputs),), (answer.aiger(answer_outputs),)
    return Generated(*files, is_optimal=difficulty == "easy")
