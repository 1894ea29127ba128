"""Circuits in each format, and certificates of their equivalence."""

import io
from random import Random

from tcsexam_fast import InputError, cec
from tcsexam_fast._base import files
from tcsexam_fast._native import Control, Rejection, Undecided, check_proof
from tcsexam_fast._verify.circuits.pairs import read_pair
from tests.cec import datapaths
from tests.cec.pairs import certified
from tests.cec.test_algebra import PROVERS
from tests.circuits.plain import binary, miter_clauses, parse_binary, random_circuit, read
from tests.circuits.refute import lrat_text, refute
from tests.circuits.samples import SAMPLES
from tests.circuits.test_blif import ADDER, random_model
from tests.fuzz.target import BUDGET, Target, one_in
from tests.solver.kit import text

_NAMED = text(
    "aag 7 2 0 2 2 / 2 / 4 / 14 / 7 / 14 7 2 / 6 2 5 / i0 a / i1 b / o0 x / o1 y / c / end"
)


def _small_circuits():
    for gates in (1, 8, 30):
        yield binary(random_circuit(Random(gates), 4, gates, 2))


def _pairs():
    models = [random_model(Random(inputs), inputs, 6)[0] for inputs in (2, 8)]
    netlists = [sample.encode() for sample in SAMPLES.values()]
    for circuit in (*_small_circuits(), _NAMED, ADDER.encode(), *models, *netlists):
        yield circuit, circuit
    yield _NAMED, read(_NAMED).to_aiger()


def compare(a, b):
    match = "name" if one_in(4, a) else "auto"
    try:
        first = read_pair(a, b, match).a
    except InputError:
        return False
    assert read(first.to_aiger()).outputs == first.outputs
    return cec(a, b, threads=1, budget=BUDGET, match=match).status == "equivalent"


def _certificates():
    for circuit in _small_circuits():
        plain, _ = parse_binary(circuit)
        proof = lrat_text(refute(miter_clauses(plain, plain)))
        yield circuit, circuit, proof
        yield circuit, circuit, b"c remark\r\n" + proof.replace(b" 0\n", b" 0\n99 d 9999 0\n", 1)
    pair = datapaths.pair("product", 3)
    for prover in ("algebra", "diagrams", "exhaustive"):
        yield *map(binary, pair), certified(*pair, without=PROVERS - {prover}, budget=0.01)[1]


def verify(a, b, proof):
    try:
        pair = read_pair(a, b, "position")
        read_proof = files.unpacking_reader(io.BufferedReader(io.BytesIO(proof)), "proof")
        check_proof(pair.a, pair.b, b"proof", read_proof, Control(timeout_s=5), has_parts=True)
    except (InputError, Rejection, Undecided):
        return False
    assert cec(a, b, threads=1, match="position").status == "equivalent", "a false claim was proved"
    return True


TARGETS = [Target("cec", _pairs, compare), Target("lrat", _certificates, verify)]
