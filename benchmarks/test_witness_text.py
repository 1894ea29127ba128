"""A whole check of a witness in text, beside `numpy.loadtxt` merely reading it."""

import subprocess
import sys
import time
from itertools import product

import numpy as np
import pytest
from tcsexam_fast._constructions.mols import field_squares

from tcsexam_fast import check

MEASURE_MEMORY = """
import re, sys, tcsexam_fast
def peak():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
tcsexam_fast.check("girth5", b"0 1")
before = peak()
assert tcsexam_fast.check(sys.argv[1], sys.argv[2], params=eval(sys.argv[3])).ok
print(peak() - before)
"""


def prism(scale):
    ring = np.arange(100_000 * scale)
    edges = [(ring, np.roll(ring, 1)), (ring, ring + len(ring))]
    edges.append((ring + len(ring), np.roll(ring, 1) + len(ring)))
    return np.concatenate([np.column_stack(each) for each in edges])


def ring_matrix(scale):
    step = np.roll(np.eye(int(1500 * scale**0.5), dtype=np.uint8), 1, axis=0)
    return step | step.T


def shaken_grid(scale):
    side = int(300 * scale**0.5)
    centres = np.array(list(product((np.arange(side) + 0.5) / side, repeat=2)))
    return centres + np.random.default_rng(0).uniform(-0.1, 0.1, centres.shape) / side


def random_words(scale):
    return np.random.default_rng(0).integers(0, 2, (100_000 * scale, 16))


# The family, its parameters, the object at a scale, and NumPy's format and type.
CASES = {
    "edges": ("cage", {}, prism, "%d", int),
    "matrix": ("girth5", {}, ring_matrix, "%d", int),
    "words": ("covering-code", {"radius": 2}, random_words, "%d", int),
    "squares": (
        "mols",
        {},
        lambda s: np.vstack(field_squares(79 if s == 1 else 251, 8)),
        "%d",
        int,
    ),
    "decimals": ("circles-in-square", {}, shaken_grid, "%.18e", float),
}


def least_seconds(work):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@pytest.mark.parametrize("case", CASES)
def test_against_loadtxt(case, tmp_path, save_ratio, capsys):
    family, params, make, form, kind = CASES[case]
    seconds_a_byte = []
    for scale in (1, 10):
        path, table = tmp_path / f"{scale}.txt", make(scale)
        np.savetxt(path, table, form)
        wanted = check(family, table, params=params).value
        assert check(family, path, params=params).value == pytest.approx(wanted, rel=1e-12)
        ours = least_seconds(lambda path=path: check(family, path, params=params))
        seconds_a_byte.append(ours / path.stat().st_size)
    peer = least_seconds(lambda: np.loadtxt(path, kind))
    command = [sys.executable, "-c", MEASURE_MEMORY, family, path, repr(params)]
    memory = int(subprocess.check_output(command)) / path.stat().st_size
    growth = seconds_a_byte[1] / seconds_a_byte[0]
    save_ratio("Witnesses in text", "numpy.loadtxt merely reading them", case, peer / ours)
    with capsys.disabled():
        size_mb = path.stat().st_size / 2**20
        print(f"\n| {case} | {size_mb:.1f} | {peer / ours:.2f} | {memory:.2f} | {growth:.2f} |")
    assert peer / ours >= 3 and memory <= 4 and growth <= 2
