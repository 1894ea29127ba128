"""Schedules in which no machine is ever idle, so that they are optimal (Da Col and Teppan, 2019).

Each machine takes the jobs in rounds, by a Latin rectangle. The times between a machine's rounds
are then moved at random, as far as the jobs' own orders allow.
"""

from itertools import product

import numpy as np
from tcsexam_fast._tasks.generating.text import line, rows

from tcsexam_fast import Generated

MAX_MACHINES = 20
LONGEST_DURATION = 99
JOBS_PER_MACHINE = (1.5, 2.0, 1.75)
MEAN_DURATION = 500
SWEEPS = 30


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    return (_easy if difficulty == "easy" else _hard)(rng, size, index)


def _easy(rng: np.random.Generator, size: int, index: int) -> Generated:
    """Random routes and durations in Taillard's manner; every other instance is a two-stage shop.

    In those, each job visits the first half of the machines before the rest.
    """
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


def _hard(rng: np.random.Generator, size: int, index: int) -> Generated:
    num_machines = max(1, min(2 * MAX_MACHINES, round(size / JOBS_PER_MACHINE[index % 3])))
    shifts = rng.permutation(size)[:num_machines, None]
    jobs = rng.permutation(size)[(rng.permutation(size) + shifts) % size]
    # For each job's steps: the machine, and the place of the step's start among all times.
    rounds = np.argsort(jobs, axis=1).T
    routes = np.argsort(rounds, axis=1)
    starts = routes * (size + 1) + np.sort(rounds, axis=1)
    times = np.append(np.tile(np.arange(size + 1) * MEAN_DURATION, num_machines), [0, 2**62])
    not_before, not_after = np.full(len(times), -2), np.full(len(times), -1)
    not_before[starts[:, 1:]], not_after[starts[:, :-1] + 1] = starts[:, :-1] + 1, starts[:, 1:]
    for _, machine, first in product(range(SWEEPS), range(num_machines), (1, 2)):
        moved = machine * (size + 1) + np.arange(first, size, 2)
        least = np.maximum(times[moved - 1] + 1, times[not_before[moved]])
        most = np.minimum(times[moved + 1] - 1, times[not_after[moved]])
        times[moved] = rng.integers(least, most + 1)
    operations = np.stack([routes, times[starts + 1] - times[starts]], axis=2).reshape(size, -1)
    instance = line(size, num_machines) + rows(operations)
    return Generated((instance,), (rows(times[starts]),), size * MEAN_DURATION)
