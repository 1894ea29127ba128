"""Verdicts on Lean files beside plain `lean`, which merely compiles them.

The two sides of each ratio take turns, so that a busy machine slows them alike. Ours starts with no
process alive, and so pays for loading the imports. What it keeps on disk is there: the judge, each
reference, and what is known of the library's axioms.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tcsexam_fast import check, check_batch, check_many, lean_task
from tcsexam_fast._host import fork_servers
from tests.proof.kit import file, slot, solution, theorem_task
from tests.proof.test_warm import descendants

TASKS = [
    "greedy-change",
    "insertion-sort",
    "stack-compiler",
    "decision-tree-depth",
    "golomb-ruler-10",
]
PROOFS = [
    ("(a b : Nat) : a + b + {k} = {k} + b + a", "omega"),
    ("(xs : List Nat) : (xs ++ [{k}]).reverse.length = xs.length + 1", "simp"),
    ("(a b : Int) (h : a < b) : {k} * a < {k} * b + 1", "grind"),
    (": ∀ n < {k}, n * n < {k} * {k}", "decide"),
    ("(n : Nat) : n < 2 ^ n + {k}", "have := @Nat.lt_two_pow_self n\nomega"),
]
NUM_PROOFS = 20
LEAST_BATCH_RATIO = 3
MAX_COLD_TIMES_LEAN = 1.2
LEAST_GAIN = 1.6
NUM_VERDICTS = 1000
MAX_GROWTH = 1.05


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@pytest.fixture
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])
    yield
    os.sched_setaffinity(0, cores)


class Library:
    def __init__(self, lean, project, header, use):
        self.lean, self.project, self.header, self.use = lean, project, header, use
        self.options = {"lean_project": project}

    def proof(self, index):
        statement, tactics = PROOFS[index % len(PROOFS)]
        return statement.format(k=index + 2), self.use + tactics

    def compile(self, path):
        variables = os.environ | {"LEAN_PATH": str(self.project / ".lake/build/lib/lean")}
        subprocess.run([self.lean, path], check=True, capture_output=True, env=variables)


@pytest.fixture(scope="module", params=["Lean and Std", "8,500 modules"])
def library(request, tmp_path_factory, need_program):
    lean, project = need_program("lean"), tmp_path_factory.mktemp("project")
    if request.param == "Lean and Std":
        return Library(lean, project, "import Lean\nimport Std\n", "")
    writer = Path(__file__).with_name("Library.lean")
    subprocess.run([lean, "--run", writer, project / ".lake/build/lib/lean"], check=True)
    return Library(lean, project, "import Big\n", "have _used := Big.M8499.t46\n")


@pytest.fixture
def compare(benchmark, save_ratio, capsys, request):
    """Returns the peer's time over ours."""

    def ratio(job, ours, peer, rounds):
        peer_times = []

        def set_up():
            fork_servers.idle.end_all()
            peer_times.append(seconds(peer))

        ours()
        benchmark.pedantic(ours, setup=set_up, rounds=rounds)
        ours_s, peer_s = benchmark.stats.stats.median, statistics.median(peer_times)
        case = request.node.callspec.id
        save_ratio(job, "lean merely compiling them", case, peer_s / ours_s)
        with capsys.disabled():
            print(
                f"\n{job}, {case}: {ours_s:.2f} s, lean {peer_s:.2f} s, ratio {peer_s / ours_s:.2f}"
            )
        return peer_s / ours_s

    return ratio


def test_a_batch_on_one_core(library, tmp_path, one_core, compare):
    rows = []
    for index in range(NUM_PROOFS):
        statement, tactics = library.proof(index)
        rows.append(
            {"header": library.header, "statement": f"theorem main {statement}", "proof": tactics}
        )
        (tmp_path / f"{index}.lean").write_text(library.header + slot("main", statement, tactics))

    def judge():
        assert all(verdict.ok for _, verdict in check_batch(rows, **library.options))

    def compile_each():
        for index in range(NUM_PROOFS):
            library.compile(tmp_path / f"{index}.lean")

    assert compare("Lean proofs, 20 in a batch", judge, compile_each, 1) >= LEAST_BATCH_RATIO


def test_a_cold_command_on_one_core(library, tmp_path, one_core, compare):
    statement, tactics = library.proof(0)
    task = theorem_task(tmp_path / "task", library.header, statement)
    (path := tmp_path / "Basic.lean").write_text(
        file(library.header, slot("main", statement, tactics))
    )
    command = [sys.executable, "-m", "tcsexam_fast", "check", task, path]

    def judge():
        subprocess.run(
            [*command, "--lean-project", library.project], check=True, capture_output=True
        )

    ratio = compare("A Lean proof, cold", judge, lambda: library.compile(path), 5)
    assert 1 / ratio <= MAX_COLD_TIMES_LEAN


@pytest.mark.parametrize("task", TASKS)
def test_a_bundled_solution_three_times(need_program, one_core, compare, task):
    """These import next to nothing, so the time goes into the proof, which we check twice."""
    command = [need_program("lean"), solution(task)]

    def judge():
        assert all(verdict.reward == 1 for verdict in check_many(task, [solution(task)] * 3))

    def compile_each():
        for _ in range(3):
            subprocess.run(command, check=True, capture_output=True)

    compare("Longer Lean proofs", judge, compile_each, 3)


def test_a_second_core(benchmark, need_program, capsys):
    need_program("lean")
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        pytest.skip("needs two cores")
    task, one_core_times = "insertion-sort", []

    def batch(num_cores):
        os.sched_setaffinity(0, cores[:num_cores])
        try:
            assert all(verdict.ok for verdict in check_many(task, [solution(task)] * 12))
        finally:
            os.sched_setaffinity(0, cores)

    batch(2)
    benchmark.pedantic(
        lambda: batch(2), setup=lambda: one_core_times.append(seconds(lambda: batch(1))), rounds=3
    )
    gain = statistics.median(one_core_times) / benchmark.stats.stats.median
    with capsys.disabled():
        print(f"\n12 proofs: {gain:.2f} times faster on two cores than on one")
    assert gain >= LEAST_GAIN


def test_memory_is_flat(benchmark, need_program, capsys):
    need_program("lean")
    task = lean_task("import Lean\nimport Std", "theorem main (a b : Nat) : a + b = b + a")
    fork_servers.idle.end_all()

    def megabytes_after(count):
        """Of this process and all that it keeps alive."""
        for index in range(count):
            assert check(task, b"rfl" if index % 2 else b"omega").ok != index % 2
        texts = [
            Path(f"/proc/{each}/status").read_text()
            for each in (os.getpid(), *descendants(os.getpid()))
        ]
        return sum(int(text.partition("RssAnon:")[2].split()[0]) for text in texts) / 1024

    before = megabytes_after(20)
    after = benchmark.pedantic(megabytes_after, (NUM_VERDICTS,), rounds=1)
    with capsys.disabled():
        print(f"\n{before:.1f} MB after 20 verdicts, and {after:.1f} MB after {NUM_VERDICTS} more")
    assert after <= MAX_GROWTH * before
