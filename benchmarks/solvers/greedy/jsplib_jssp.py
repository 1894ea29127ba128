"""Dispatching: whenever a machine is free, it takes the waiting job with the most work left."""

import heapq
import sys
from pathlib import Path


def schedule(jobs: list[list[tuple[int, int]]], num_machines: int) -> list[list[int]]:
    starts: list[list[int]] = [[] for _ in jobs]
    work_left = [sum(duration for _, duration in job) for job in jobs]
    waiting: list[list[tuple[int, int]]] = [[] for _ in range(num_machines)]
    busy = [False] * num_machines
    running: list[tuple[int, int, int]] = []  # End, job and machine.

    def enqueue(job: int) -> int:
        machine = jobs[job][len(starts[job])][0]
        heapq.heappush(waiting[machine], (-work_left[job], job))
        return machine

    def dispatch(machine: int, now: int) -> None:
        if waiting[machine] and not busy[machine]:
            _, job = heapq.heappop(waiting[machine])
            duration = jobs[job][len(starts[job])][1]
            starts[job].append(now)
            work_left[job] -= duration
            busy[machine] = True
            heapq.heappush(running, (now + duration, job, machine))

    for machine in [enqueue(job) for job in range(len(jobs))]:
        dispatch(machine, 0)
    while running:
        now, job, machine = heapq.heappop(running)
        busy[machine] = False
        if len(starts[job]) < len(jobs[job]):
            dispatch(enqueue(job), now)
        dispatch(machine, now)
    return starts


def main() -> None:
    words = iter(Path(sys.argv[1]).read_text().split())
    num_jobs, num_machines = int(next(words)), int(next(words))
    jobs = [
        [(int(next(words)), int(next(words))) for _ in range(num_machines)] for _ in range(num_jobs)
    ]
    lines = (" ".join(map(str, row)) + "\n" for row in schedule(jobs, num_machines))
    Path(sys.argv[2]).write_text("".join(lines))


if __name__ == "__main__":
    main()
