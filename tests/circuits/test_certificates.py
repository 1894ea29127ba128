"""What `cec` writes, before the native checker and before Lean's verified one."""

import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from tcsexam_fast import cec, verify_proof
from tests.cec.pairs import multipliers, rewritten
from tests.circuits.plain import (
    Plain,
    binary,
    function_of,
    miter_clauses,
    plain_of,
    random_circuit,
    read,
)
from tests.solver.kit import generated

LEAN_SCRIPT = Path(__file__).with_name("check_lrat.lean")


@pytest.fixture
def lean_accepts(need_program):
    lean = need_program("lean")

    def verdicts(folders):
        done = subprocess.run(
            [lean, "--run", LEAN_SCRIPT, *folders], capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return [{"accepted": True, "refused": False}[word] for word in done.stdout.split()]

    return verdicts


def certify(a, b, folder, **options):
    assert cec(a, b, proof=folder, **options).status == "equivalent"
    verdict = verify_proof(a, b, folder)
    assert verdict.ok, verdict
    _, *lines = (folder / "miter.cnf").read_text().splitlines()
    written = [[*map(int, line.split()[:-1])] for line in lines]
    assert written == miter_clauses(plain_of(read(a)), plain_of(read(b)))
    assert_hints_are_strict(written, (folder / "proof.lrat").read_text())
    return folder


def assert_hints_are_strict(clauses, proof):
    """Some checkers refuse a hint that is satisfied already, or whose open literal is repeated."""
    stored = dict(enumerate(clauses, 1))
    for line in proof.splitlines():
        number, *rest, _ = map(int, line.split())
        stored[number], hints = rest[: rest.index(0)], rest[rest.index(0) + 1 :]
        false = set(stored[number])
        for hint in hints[:-1]:
            (unit,) = (literal for literal in stored[hint] if literal not in false)
            assert -unit not in false, line
            false.add(-unit)
        assert false.issuperset(stored[hints[-1]]), line


def sum_of_minterms(circuit):
    """The same function with nothing of the same structure."""
    num_inputs, gates = circuit.num_inputs, []

    def all_of(literals):
        product = 1
        for literal in literals:
            gates.append((product, literal))
            product = 2 * (num_inputs + len(gates))
        return product

    minterms = [
        all_of(2 * bit + 2 + (~minterm >> bit & 1) for bit in range(num_inputs))
        for minterm in range(1 << num_inputs)
    ]
    outputs = [
        all_of(literal ^ 1 for minterm, literal in enumerate(minterms) if not row >> minterm & 1)
        for row in function_of(circuit)
    ]
    return Plain(num_inputs, gates, outputs)


def test_generated_and_degenerate_pairs(tmp_path, lean_accepts):
    made = [generated("aig-minimize", size=300, index=index) for index in range(5)]
    pairs = [(*one.files, *one.answer) for one in made]
    for seed in range(25):
        circuit = random_circuit(Random(seed), seed % 6, 2 * seed, 1 + seed % 4)
        pairs.append((binary(circuit), binary(sum_of_minterms(circuit))))
    folders = [
        certify(a, b, tmp_path / str(index), threads=1 + index % 3)
        for index, (a, b) in enumerate(pairs)
    ]
    assert lean_accepts(folders) == [True] * len(pairs)


def test_windows_leave_a_proof(tmp_path):
    for seed in range(60):
        random = Random(seed)
        a = random_circuit(random, 2 + seed % 12, 60, 8)
        certify(binary(a), binary(rewritten(random, rewritten(random, a))), tmp_path)
    a, b = (binary(rewritten(Random(seed), multipliers(6, False), 0.2)) for seed in (1, 2))
    statistics = cec(a, b, proof=tmp_path).statistics
    assert statistics.window_merges > 10 * statistics.sat_merges
    certify(a, b, tmp_path)


def test_real_pairs(tmp_path, shared_data, lean_accepts):
    folders = []
    for kind, name in [("resyn", "adder"), ("resyn", "i2c"), ("record", "int2float")]:
        a, b = (shared_data / "cec" / side / f"{name}.aig" for side in ("original", kind))
        folders.append(certify(a.read_bytes(), b.read_bytes(), tmp_path / name))
    assert lean_accepts(folders) == [True] * 3


def test_both_checkers_refuse_damaged_certificates(tmp_path, lean_accepts):
    made = generated("aig-minimize", size=300)
    pair = *made.files, *made.answer
    sound = certify(*pair, tmp_path / "sound")
    lines = (sound / "proof.lrat").read_text().splitlines()
    first = next(index for index, line in enumerate(lines) if " d " not in line)
    number, literal, *rest = lines[first].split()
    damaged = {
        "cut short": lines[: len(lines) // 2],
        "no hints": [*lines[:-1], f"{lines[-1].split()[0]} 0 0"],
        "negated": [
            *lines[:first],
            f"{number} {-int(literal)} {' '.join(rest)}",
            *lines[first + 1 :],
        ],
        "only the last step": lines[-1:],
    }
    for name, proof in damaged.items():
        folder = shutil.copytree(sound, tmp_path / name)
        (folder / "proof.lrat").write_text("\n".join(proof) + "\n")
        assert verify_proof(*pair, folder).status == "invalid", name
    assert lean_accepts([sound, *(tmp_path / name for name in damaged)]) == [True] + [False] * 4
