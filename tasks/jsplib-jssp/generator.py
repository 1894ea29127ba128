"""Random routes and durations in Taillard's manner; every other instance is a two-stage shop.

In those, each job visits the first half of the machines before the rest.
"""

import numpy as np
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

MAX_MACHINES = 20
LONGEST_DURATION = 99


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    num_machines = min(MAX_MACHINES, size // 2 + 1)
    ranks = rng.random((size, num_machines))
    ranks[:, num_machines // 2 :] += index % 2
    routes = ranks.argsort(axis=1)
    durations = rng.integers(1, LONGEST_DURATION + 1, routes.shape)

    starts = np.zeros_like(durations)
    job_free = [0] * size
    machine_free = [0] * num_machines
    for step in range(num_machines):
        machines, lengths = routes[:, step].tolist(), durations[:, step].tolist()
        for job in rng.permutation(size).tolist():
            end = max(job_free[job], machine_free[machines[job]]) + lengths[job]
            job_free[job] = machine_free[machines[job]] = end
        starts[:, step] = job_free - durations[:, step]

    operations = np.stack([routes, durations], axis=2).reshape(size, -1)
    return Generated(files=(line(size, num_machines) + rows(operations),), answer=(rows(starts),))
