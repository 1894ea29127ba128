"""Stacks, threads, budgets and cancellation."""

import dataclasses
import threading
import tracemalloc

import numpy as np
import pytest
from tcsexam_fast._constructions.mols import field_squares
from tcsexam_fast._constructions.quantum_code import random_stabilizer

from tcsexam_fast import Cancellation, Cancelled, Verdict, check, check_batch, check_many
from tests.construction.kit import bubble_sort, random_graph

FOUR_FOUR = {"s": 4, "t": 4}


@pytest.fixture(scope="module")
def graphs():
    rng = np.random.default_rng(0)
    return np.array([random_graph(rng, 8, 0.5) for _ in range(250)] * 20)


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_a_stack_gets_the_verdicts_of_its_members(graphs, threads):
    options = {"params": FOUR_FOUR, "count_violations": 9}
    singles = [check("ramsey", graph, **options) for graph in graphs[:250]]
    assert {verdict.status for verdict in singles} == {"ok", "invalid"}
    assert check_many("ramsey", graphs, threads=threads, **options) == singles * 20
    assert check_many("ramsey", graphs[249::-1], threads=threads, **options) == singles[::-1]
    assert check_many("ramsey", iter(graphs[:250]), threads=threads, **options) == singles


def test_stacks_of_other_ranks():
    assert [v.value for v in check_many("mols", np.array([field_squares(5, 3)] * 2))] == [3, 3]
    colourings = np.array([[0, 0, 1, 1], [0, 0, 0, 1]])
    assert [v.value for v in check_many("vdw", colourings, params={"k": 3})] == [4, None]
    assert check_many("ramsey-r55", np.zeros((0, 5, 5))) == check_many("ramsey-r55", []) == []


def test_a_stack_is_not_copied():
    stack = np.broadcast_to(np.ones((40, 40), np.int64), (2000, 40, 40))
    check("ramsey-r55", stack[0])
    tracemalloc.start()
    verdicts = check_many("ramsey-r55", stack)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(verdicts) == 2000 and peak_bytes < stack.size / 2


def test_a_rejection_has_every_field_of_a_verdict():
    verdict = check("ramsey-r55", np.zeros((5, 5)))
    reason = "vertices 0, 1, 2, 3 and 4 form an independent set"
    expected = Verdict("invalid", reason=reason, reward=0.0, culprit=(0, 1, 2, 3, 4))
    assert dataclasses.asdict(verdict) == dataclasses.asdict(expected)


def test_batch_requests_need_no_instance(tmp_path):
    (tmp_path / "ring.g6").write_text("Dhc\n")
    requests = [
        {
            "task": "ramsey",
            "answer": str(tmp_path / "ring.g6"),
            "params": {"s": 3, "t": 3},
            "id": 1,
        },
        '{"task": "capset", "answer": [[0], [1], [2]], "id": 2}',
        {"task": "capset", "instance": "x", "answer": "y", "id": 3},
    ]
    answers = [(id, v.status, v.violations) for id, v in check_batch(requests, count_violations=5)]
    assert answers == [(1, "ok", 0), (2, "invalid", 1), (3, "judge_failed", None)]


def heavy_cases():
    rng = np.random.default_rng(0)
    pairs = [(wire, wire + 1) for wire in range(0, 64, 2)]
    chain = [(wire, wire + 2) for wire in range(0, 62, 2)]
    return {
        "ramsey": (random_graph(rng, 1000, 0.5), {"s": 20, "t": 20}),
        "covering-code": (np.zeros((1, 30)), {"radius": 29}),
        "quantum-code": (random_stabilizer(rng, 64, 63), {}),
        "sorting-network": (pairs + chain + chain[::-1] + bubble_sort(64), {}),
        "tsp-gap": ([(city, city + 1) for city in range(22)], {}),
        "vdw": (rng.integers(0, 2, 10**6), {"k": 60}),
        "spherical-code": (np.eye(100), {}),
        "kissing": (np.eye(1000), {}),
    }


@pytest.mark.parametrize("family", heavy_cases())
def test_too_much_work_is_undecided(kernel, family):
    witness, params = heavy_cases()[family]
    verdict = check(family, witness, params=params, budget=0.002)
    assert verdict.status == "undecided" and "budget" in verdict.reason


def test_a_count_that_exhausts_the_budget_keeps_the_rejection():
    complete = np.ones((200, 200))
    verdict = check(
        "ramsey", complete, params={"s": 30, "t": 2}, count_violations=10**18, budget=0.001
    )
    assert (verdict.status, verdict.culprit) == ("invalid", tuple(range(30)))
    assert 1 < verdict.violations < 10**18


def test_another_thread_can_cancel():
    witness, params = heavy_cases()["ramsey"]
    cancel = Cancellation()
    threading.Timer(0.03, cancel.cancel).start()
    with pytest.raises(Cancelled):
        check_many("ramsey", [witness] * 2, params=params, budget=3, threads=2, cancel=cancel)
    with pytest.raises(Cancelled):
        check("ramsey-r55", b"Dhc", cancel=cancel)
