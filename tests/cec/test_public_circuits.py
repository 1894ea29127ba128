"""The EPFL circuits against their optimised versions, and against faulty copies of those."""

from random import Random

import pytest

from tcsexam_fast import cec, check
from tests.cec.pairs import (
    assert_counterexample,
    differ_by_sat,
    with_buried_fault,
    with_rare_fault,
)
from tests.circuits.plain import binary, parse_binary

SLOW_RECORDS = {"div", "log2", "mem_ctrl", "multiplier", "sin", "sqrt", "voter"}
SLOW_VARIED = {"depth-square", "optimised16", "yosys-booth16"}


@pytest.fixture(scope="module")
def folder(shared_data):
    return shared_data / "cec"


def load(folder, side, name):
    return parse_binary((folder / side / f"{name}.aig").read_bytes())[0]


def test_published_pairs_are_equivalent(folder):
    records = [path for path in folder.glob("record/*.aig") if path.stem not in SLOW_RECORDS]
    paths = [*folder.glob("resyn/*.aig"), *records]
    assert len(paths) == 32
    for path in paths:
        assert cec(folder / "original" / path.name, path, threads=1).equivalent, path


def test_pairs_of_unlike_structure_are_decided(folder):
    names = {path.name.removesuffix("-a.aig") for path in folder.glob("varied/*-a.aig")}
    assert len(names) == 17
    for name in sorted(names - SLOW_VARIED):
        result = cec(*(folder / f"varied/{name}-{side}.aig" for side in "ab"), budget=0.1)
        assert result.status == ("different" if name == "faulty32" else "equivalent"), name


def test_the_grader_counts_the_gates_of_a_proved_answer(folder):
    verdict = check("aig-minimize", folder / "original/sqrt.aig", folder / "resyn/sqrt.aig")
    assert (verdict.status, verdict.value) == ("ok", 18212)


@pytest.mark.parametrize("name", ["div", "max", "mem_ctrl", "multiplier", "sqrt", "voter"])
def test_a_fault_on_one_input_in_a_trillion_is_found(folder, name):
    a = load(folder, "original", name)
    b = with_rare_fault(Random(name), load(folder, "resyn", name), 40)
    result = cec(binary(a), binary(b))
    assert result.status == "different"
    assert_counterexample(a, b, result.output, result.counterexample)


@pytest.mark.parametrize("name", ["i2c", "max", "priority", "router"])
def test_buried_faults_agree_with_python_sat(folder, name):
    a, record = load(folder, "original", name), load(folder, "record", name)
    for seed in range(3):
        b = with_buried_fault(Random(seed), record, 40)
        expected = "different" if differ_by_sat(a, b) else "equivalent"
        assert cec(binary(a), binary(b)).status == expected
