"""The baselines of the two circuit tasks and the example solver, run directly."""

import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from tcsexam_fast._verify.answers.task import find_solver_task
from tests.circuits.plain import binary, function_of, parse_binary, random_circuit
from tests.solver.kit import generated, text, value_of

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "aig-minimize"
NUM_FAMILIES = 5


def runner(folder):
    def run(instance):
        (folder / "instance").write_bytes(instance)
        subprocess.run(["./solver", "instance", "answer"], cwd=folder, check=True, timeout=60)
        return (folder / "answer").read_bytes()

    return run


def baseline_of(task, folder, compiler):
    source = find_solver_task(task).folder / "baseline.cpp"
    subprocess.run([compiler, "-std=c++17", "-o", folder / "solver", source], check=True)
    return runner(folder)


@pytest.fixture(scope="module")
def baseline(tmp_path_factory, need_program):
    return baseline_of("aig-minimize", tmp_path_factory.mktemp("baseline"), need_program("g++"))


@pytest.fixture(scope="module")
def example(tmp_path_factory, need_program):
    need_program("g++")
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("example") / "app")
    subprocess.run(["sh", "build.sh"], cwd=folder, check=True)
    return runner(folder)


def test_the_truth_table_baseline_is_right(tmp_path, need_program):
    task = "logic-syn-iwls2023"
    solve = baseline_of(task, tmp_path, need_program("g++"))
    assert value_of(task, text("00 / 11 / 01"), solve(text("00 / 11 / 01"))) == 0
    for index in range(NUM_FAMILIES):
        [table] = generated(task, index=index).files
        assert value_of(task, table, solve(table)) > 0


def test_the_baseline_drops_repeated_constant_and_unused_gates(baseline):
    instance = b"aig 7 2 0 1 5\n12\n" + b"\2\2" + b"\4\2" + b"\2\2" + b"\2\x09" + b"\x09\2"
    assert parse_binary(baseline(instance))[0] == (2, [(4, 2)], [6])


def test_both_solvers_keep_the_function_of_odd_circuits(baseline, example):
    random = Random(0)
    for seed in range(40):
        circuit = random_circuit(random, seed % 12, 10 * seed, seed % 9, reach=12)
        for solve in (baseline, example):
            answer, _ = parse_binary(solve(binary(circuit)))
            assert function_of(answer) == function_of(circuit)
            assert len(answer.gates) <= len(circuit.gates)


@pytest.mark.parametrize("index", range(NUM_FAMILIES))
def test_the_example_beats_the_baseline_on_each_family(baseline, example, index):
    [instance] = generated("aig-minimize", size=1000, index=index).files
    a, b = (value_of("aig-minimize", instance, solve(instance)) for solve in (example, baseline))
    assert a < 0.95 * b


@pytest.mark.parametrize("name", ["adder", "ctrl", "i2c", "priority"])
def test_the_example_beats_the_baseline_on_real_circuits(baseline, example, shared_data, name):
    instance = (shared_data / "cec" / "original" / f"{name}.aig").read_bytes()
    a, b = (value_of("aig-minimize", instance, solve(instance)) for solve in (example, baseline))
    assert a < 0.95 * b
