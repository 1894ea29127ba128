"""This machine's speed at the bare jobs that every check has to do."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from tcsexam_fast import _native
from tcsexam_fast._base import files
from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._tasks.generating.text import rows

from .results import Ceiling
from .timing import peak_rate

READ = "read"
BYTES = "bytes"
INTEGERS = "integers"
GATES = "gates"
SPAWN = "spawn"

EMPTY_PROGRAM = "/bin/true"
# An edge list of about the size of the solver tasks' large instances.
_NUM_LINES = 400_000
_LARGEST_NUMBER = 200_000
_GATE_ROUNDS = 2000


def measure_ceilings(folder: Path, seconds: float) -> Iterator[Ceiling]:
    numbers = np.random.default_rng(0).integers(1, _LARGEST_NUMBER, (_NUM_LINES, 2))
    path, total = folder / "integers", int(numbers.sum())
    size = path.write_bytes(rows(numbers))
    text, buffer = files.read(path, "input"), bytearray(size)

    def read() -> int:
        with open(path, "rb", buffering=0) as file:
            return file.readinto(buffer)

    def scan(name: str, job: str, work: Callable[[], int], expected: int) -> Ceiling:
        if (found := work()) != expected:
            raise JudgeError(f"the bare job {name!r} gives {found}, not {expected}")
        return Ceiling(name, job, peak_rate(work, seconds) * size / 1e6, "MB/s")

    yield scan(READ, "read a file from the page cache", read, size)
    yield scan(BYTES, "count its lines in memory", lambda: _native.count_lines(text), _NUM_LINES)
    yield scan(
        INTEGERS,
        "read it and convert its integers",
        lambda: _native.sum_integers(files.read(path, "input")),
        total,
    )
    evaluations = _native.evaluate_gates(_GATE_ROUNDS)
    calls_per_s = peak_rate(lambda: _native.evaluate_gates(_GATE_ROUNDS), seconds)
    yield Ceiling(GATES, "AND bits in the first-level cache", calls_per_s * evaluations, "gates/s")
    runs_per_s = peak_rate(_spawn, seconds)
    yield Ceiling(SPAWN, "start an empty program and wait", runs_per_s, "runs/s")


def _spawn() -> None:
    os.waitpid(os.posix_spawn(EMPTY_PROGRAM, [EMPTY_PROGRAM], {}), 0)
