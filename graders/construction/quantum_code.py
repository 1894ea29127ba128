"""What goes with quantum_code.pyx. _verify/constructions/helpers.py has the contract."""

from itertools import combinations, product

import numpy as np
from numpy.random import Generator

from tcsexam_fast._verify.constructions.lean_terms import Term
from tcsexam_fast._verify.constructions.objects import number_rows
from tcsexam_fast._verify.constructions.plain import Params, Value
from tcsexam_fast._verify.constructions.recipes import Recipe, shuffled
from tcsexam_fast._verify.constructions.witness import AnyWitness, Array, Witness


def confirms(witness: AnyWitness, params: Params, value: Value) -> bool:
    """An operator is one integer, with two bits for each qubit. A product is their XOR."""
    rows = number_rows(witness)
    stated = witness.order if isinstance(witness, Witness) else 0
    are_bits = max(map(max, rows)) <= 1 and len(rows[0]) % 2 == 0
    qubits = params.get("n") or stated or len(rows[0]) // (1 + are_bits)
    wanted = qubits - params["k"] if "k" in params else len(rows)
    if len(rows[0]) == 2 * qubits:
        rows = [[row[at] + 2 * row[qubits + at] for at in range(qubits)] for row in rows]
    generators = [sum(int(code) << 2 * at for at, code in enumerate(row)) for row in rows]
    low_bits = (4**qubits - 1) // 3
    swapped = [(each & low_bits) << 1 | (each >> 1 & low_bits) for each in generators]
    basis: list[int] = []

    def syndrome(operator: int) -> tuple[int, ...]:
        return tuple((operator & each).bit_count() % 2 for each in swapped)

    def remainder(operator: int) -> int:
        for each in basis:
            operator = min(operator, operator ^ each)
        return operator

    for generator in generators:
        basis.append(remainder(generator))
    if len(basis) != wanted or 0 in basis or any(map(any, map(syndrome, generators))):
        return False
    cosets: dict[tuple[int, ...], int] = {}
    for weight in range(int(value) // 2 + 1):
        for places in combinations(range(qubits), weight):
            for codes in product((1, 2, 3), repeat=weight):
                error = sum(code << 2 * at for at, code in zip(places, codes, strict=True))
                coset = remainder(error)
                look_up = cosets.setdefault if 2 * weight < value else cosets.get
                if look_up(syndrome(error), coset) != coset:
                    return False
    return True


def lean_term(witness: AnyWitness, params: Params, value: str) -> Term:
    """A row has the X bits and then the Z bits, or for each qubit X + 2 Z."""
    qubits, masks = params["n"], []
    for row in number_rows(witness):
        is_split = len(row) == 2 * qubits
        x_bits = row[:qubits] if is_split else [code & 1 for code in row]
        z_bits = row[qubits:] if is_split else [code >> 1 for code in row]
        masks.append([sum(bit << at for at, bit in enumerate(bits)) for bits in (x_bits, z_bits)])
    parts = (f"BitVec.ofNat {qubits} (witnessEntry i.val {column})" for column in (0, 1))
    return Term(masks, f"fun i => ⟨{', '.join(parts)}⟩", (value,))


def random_stabilizer(rng: Generator, qubits: int, count: int) -> Array:
    """Single Z operators, scrambled by random symplectic transvections. Entries are X + 2 Z."""
    rows = np.eye(count, 2 * qubits, qubits, dtype=np.int64)
    for _ in range(6 * qubits):
        vector = rng.integers(0, 2, 2 * qubits)
        rows ^= np.outer(rows @ np.roll(vector, qubits) % 2, vector)
    return rows[:, :qubits] + 2 * rows[:, qubits:]


RECIPE = Recipe(lambda rng: random_stabilizer(rng, 25, 18), np.uint8, shuffled)
