import gzip
import json
import lzma
from random import Random

import pytest

from tcsexam_fast import Cancellation, Cancelled, InputError, verify_proof
from tcsexam_fast._cli import main
from tests.circuits.plain import Plain, binary, function_of, miter_clauses, random_circuit
from tests.circuits.refute import is_refutation, lrat_text, refute
from tests.solver.kit import damage, text

# Variables 2 and 3 are the inputs, 4 and 5 the gates, and 6 the difference. There are 10 clauses.
AND = text("aag 3 2 0 1 1 / 2 / 4 / 6 / 6 2 4")
SWAPPED_AND = text("aag 3 2 0 1 1 / 2 / 4 / 6 / 6 4 2")
FIRST_STEP = "11 -4 0 10 9 2 3 7 0"
LAST_STEP = "0 11 10 8 5 6 4 0"
PROOF = text(f"{FIRST_STEP} / 12 {LAST_STEP}")


@pytest.fixture
def verdict_on(tmp_path):
    def verify(proof, a=AND, b=SWAPPED_AND, **options):
        (tmp_path / "proof.lrat").write_bytes(proof)
        return verify_proof(a, b, tmp_path, **options)

    return verify


def random_pair(random):
    """A circuit and a copy with one gate changed, which may or may not be equivalent."""
    a = binary_order(random_circuit(random, 4, 10, 2))
    gates = list(a.gates)
    index = random.randrange(len(gates))
    gates[index] = gates[index][0], random.randrange(2 * (5 + index))
    return a, binary_order(Plain(4, gates, a.outputs))


def binary_order(circuit):
    return circuit._replace(gates=[(max(gate), min(gate)) for gate in circuit.gates])


@pytest.mark.parametrize(
    "proof",
    [
        PROOF,
        PROOF.replace(b"\n", b"\r\n").replace(b" ", b"\t").rstrip(),
        b"\xef\xbb\xbfc a comment\n\n" + PROOF,
        b"c " + b"x" * 600_000 + b"\n" + b" " * 600_000 + PROOF,
        gzip.compress(PROOF),
        lzma.compress(PROOF, preset=0),
        text(f"{FIRST_STEP} / 11 d 2 3 7 7 9 99 0 / {10**17} {LAST_STEP}"),
        text(f"11 -4 -4 0 10 10 9 2 3 7 1 0 / 12 {LAST_STEP}"),
    ],
    ids=range(8),
)
def test_spellings_of_one_proof(verdict_on, proof):
    verdict = verdict_on(proof)
    assert (verdict.status, verdict.value) == ("ok", 2), verdict


@pytest.mark.parametrize(
    ("proof", "reason"),
    [
        ("", "the proof ends without deriving the empty clause"),
        (FIRST_STEP, "the proof ends without deriving the empty clause"),
        ("11 0 0", "line 1: clause 11 does not follow"),
        ("11 0 10 0", "line 1: clause 11 does not follow"),
        ("11 0 10 9 0", "line 1: the hint 9 is no unit clause here: neither -4 nor -5 is false"),
        ("11 0 11 0", "line 1: the hint 11 names a clause that is absent"),
        (f"11 0 {2**32 + 10} 0", f"the hint {2**32 + 10} names a clause that is absent"),
        (f"{FIRST_STEP} / 11 d 8 0 / 12 {LAST_STEP}", "line 3: the hint 8 names a clause"),
        (f"{FIRST_STEP} / 11 {LAST_STEP}", "line 2: found the clause id 11, wanted one above 11"),
        ("11 4 -4 0 0 / 12 0 11 0", "line 2: the hint 11 is no unit clause"),
        ("11 -6 0 -10 0", "line 1: found the RAT hint -10"),
        ("11 7 0 0", "line 1: found the literal 7, but the miter of these circuits has only 6"),
        (f"11 {-(2**32) - 4} 0 10 9 2 3 7 0", "line 1: found the literal"),
        (f"11 -{2**64 + 4} 0 10 9 2 3 7 0", "wanted a literal or 0"),
        ("11 d -3 0", "line 1: found -3, wanted the id of a clause to delete"),
        (f"{FIRST_STEP} / 12 {LAST_STEP[:-2]}", "found the end of the file, wanted a hint or 0"),
        ("a\x16\x09\0", "wanted a clause id of a text LRAT proof"),
    ],
)
def test_each_fault_alone(verdict_on, proof, reason):
    verdict = verdict_on(text(proof))
    assert verdict.status == "invalid" and "proof.lrat, line" in verdict.reason, verdict
    assert reason in verdict.reason


def test_damaged_compression_is_invalid(verdict_on):
    assert "damaged compressed data" in verdict_on(gzip.compress(PROOF)[:20]).reason


def test_agrees_with_a_plain_checker_on_damaged_proofs(verdict_on):
    random = Random(0)
    outcomes = []
    while len(outcomes) < 2000:
        a, b = random_pair(random)
        clauses = miter_clauses(a, b)
        steps = refute(clauses)
        assert (steps is not None) == (function_of(a) == function_of(b))
        if steps is None:
            continue
        proof = lrat_text(steps)
        assert verdict_on(proof, binary(a), binary(b)).value == len(steps)
        for damaged in (damage(random, proof) for _ in range(50)):
            outcomes.append(verdict_on(damaged, binary(a), binary(b)).ok)
            assert outcomes[-1] == is_refutation(clauses, damaged), damaged
    assert set(outcomes) == {True, False}


def test_no_proof_passes_for_circuits_that_differ(verdict_on):
    random = Random(1)
    num_tried = 0
    while num_tried < 60:
        a, b = random_pair(random)
        if function_of(a) != function_of(b):
            proof = lrat_text(refute(miter_clauses(a, a)))
            assert verdict_on(proof, binary(a), binary(b)).status == "invalid"
            num_tried += 1


def test_the_folders_formula_is_not_trusted(verdict_on, tmp_path):
    (tmp_path / "miter.cnf").write_bytes(b"p cnf 1 2\n1 0\n-1 0\n")
    assert verdict_on(b"3 0 1 2 0\n").status == "invalid"
    assert verdict_on(PROOF).ok


def test_clauses_survive_the_clearing_of_deleted_ones(verdict_on):
    """Long lemmas are derived and deleted until the store has been compacted."""
    width = 2000
    circuit = text(" / ".join([f"aig {width} {width} 0 1 0", "2"]))
    difference = width + 2
    literals = " ".join(map(str, range(3, difference)))
    lines = [f"5 -{difference} 2 0 2 0", "6 -1 0 1 0", "6 d 2 0"]
    for number in range(10, 2300):
        lines += [f"{number} -1 {literals} 0 6 0", f"{number} d {number} 0"]
        lines += [f"{number} d 6 0"] * (number == 2299)
    proof = " / ".join(lines)
    assert verdict_on(text(f"{proof} / 2300 0 4 5 3 0"), circuit, circuit).ok
    for deleted in (2, 6, 10, 2299):
        verdict = verdict_on(text(f"{proof} / 2300 0 4 {deleted} 5 3 0"), circuit, circuit)
        assert f"the hint {deleted} names a clause that is absent" in verdict.reason


def test_circuits_without_outputs_need_no_step(verdict_on):
    assert verdict_on(b"", b"aag 0 0 0 0 0", b"aig 0 0 0 0 0").value == 0


def test_ports_matched_by_name(verdict_on):
    a = text("aag 3 2 0 2 1 / 2 / 4 / 6 / 2 / 6 2 5 / i0 x / i1 y / o0 p / o1 q")
    b = text(".inputs y x / .outputs q p / .names x y p / 10 1 / .names x q / 1 1")
    circuit = Plain(2, [(2, 5)], [6, 2])
    proof = lrat_text(refute(miter_clauses(circuit, circuit)))
    verdict = verdict_on(proof, a, b, match="name")
    assert verdict.ok and "by name" in verdict.reason
    assert verdict_on(proof, a, b) == verdict
    assert verdict_on(proof, a, b, match="position").status == "invalid"


@pytest.mark.parametrize(
    ("b", "match", "reason"),
    [
        ("aig 1 1 0 1 0 / 2", "position", "inputs differ: first circuit has 2 and second .* has 1"),
        ("aig 2 2 0 0 0", "position", "outputs differ"),
        ("aig 2 2 0 1 0 / 2", "name", "second circuit: input 0 has no name"),
        ("aig 2 2 0 1 0 / 2 / i0 x / i1 x", "name", "input 0 and input 1 are both named 'x'"),
        ("aig 2 2 0 1 0 / 2 / i0 x / i1 z", "name", "has the input 'z', which first circuit lacks"),
        ("aig 2 2 0 1 0 / 9", "position", "second circuit, line 2"),
        ("aig 2 2 0 1 0 / 2", "order", "match must be 'auto', 'position' or 'name'"),
    ],
)
def test_circuits_that_form_no_pair(verdict_on, b, match, reason):
    with pytest.raises(InputError, match=reason):
        verdict_on(PROOF, AND + text("i0 x / i1 y / o0 p"), text(b), match=match)


def test_cancellation(verdict_on):
    cancel = Cancellation()
    cancel.cancel()
    with pytest.raises(Cancelled):
        verdict_on(PROOF, cancel=cancel)


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.aag").write_bytes(AND)
    (tmp_path / "b.aag").write_bytes(SWAPPED_AND)
    (tmp_path / "c.aag").write_bytes(AND.replace(b"6 2 4", b"6 2 5"))
    assert main(["verify-proof", "a.aag", "b.aag", "."]) == 2
    assert "cannot read the proof 'proof.lrat'" in capsys.readouterr().err
    (tmp_path / "proof.lrat.gz").write_bytes(gzip.compress(PROOF))
    assert main(["verify-proof", "a.aag", "b.aag", "proof.lrat.gz"]) == 2
    assert "is no folder" in capsys.readouterr().err
    assert main(["verify-proof", "a.aag", "b.aag", ".", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["value"] == 2
    assert main(["verify-proof", "a.aag", "c.aag", "."]) == 1
    assert capsys.readouterr().out.startswith("invalid: proof.lrat.gz, line 1")
