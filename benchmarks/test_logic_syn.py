"""The 200 contest circuits of IWLS 2023, checked natively and by Python's big integers.

Both sides run on one thread, and read and parse both files afresh for every check. The peer builds
the input patterns once, converts a row with one `int(row, 2)`, and negates only where it must.
The ceiling is to read the files and evaluate each gate on every input, in the first-level cache.
"""

import pytest

from benchmarks.test_solver_graders import best_seconds
from tcsexam_fast import check
from tcsexam_fast._bench.ceilings import GATES, READ
from tests.conftest import kernel
from tests.solver.kit import plain_module, published

__all__ = ["kernel"]

TASK = "logic-syn-iwls2023"
GOAL = 8
PEER_SECONDS = 2.0


@pytest.mark.benchmark(min_rounds=10)
def test_against_big_integers(benchmark, shared_data, save_ratio, ceilings, kernel, capsys):
    folder, rows = published(shared_data, TASK)
    pairs = [(folder / row["instance"], folder / row["answer"]) for row in rows]
    expected = [int(row["published_value"]) for row in rows]
    plain = plain_module(TASK).value

    peer_s, peer_values = best_seconds(
        lambda: [plain(table.read_bytes(), answer.read_bytes()) for table, answer in pairs],
        PEER_SECONDS,
    )
    values = benchmark(lambda: [check(TASK, *pair, threads=1).value for pair in pairs])
    assert values == peer_values == expected

    seconds = benchmark.stats.stats.min
    ratio = benchmark.extra_info["times_python"] = peer_s / seconds
    bare_s = sum(path.stat().st_size for pair in pairs for path in pair) / 1e6 / ceilings[READ]
    for (table, _), gates in zip(pairs, expected, strict=True):
        bare_s += gates * len(table.read_bytes().split(maxsplit=1)[0]) / ceilings[GATES]
    if kernel == "native":
        save_ratio("Circuits on all inputs", "Python's big integers", TASK, ratio, bare_s / seconds)
    with capsys.disabled():
        print(
            f"\n{len(pairs)} checks, {kernel} kernels: {seconds:.4f} s, against {peer_s:.3f} s "
            f"in Python: {ratio:.1f} times as fast, {bare_s / seconds:.0%} of the ceiling"
        )
    assert ratio >= GOAL or kernel == "portable"
