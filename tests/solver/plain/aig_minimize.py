"""Big integers over all patterns for few inputs, and otherwise python-sat on the plain miter."""

from pysat.solvers import Cadical195

from tests.circuits.plain import (
    all_patterns,
    miter_clauses,
    parse_binary,
    simulate,
    with_changed_literal,
)
from tests.solver.kit import require

BINARY = True
MAX_SIMULATED_INPUTS = 16


def value(instance, answer):
    original, _ = parse_binary(instance)
    circuit, rest = parse_binary(answer)
    require(not rest.strip() or rest.lstrip().startswith(b"c"))
    require(circuit.num_inputs == original.num_inputs)
    require(len(circuit.outputs) == len(original.outputs))
    if circuit.num_inputs <= MAX_SIMULATED_INPUTS:
        patterns = all_patterns(circuit.num_inputs)
        require(simulate(circuit, *patterns) == simulate(original, *patterns))
    else:
        with Cadical195(bootstrap_with=miter_clauses(original, circuit)) as solver:
            require(not solver.solve())
    return len(circuit.gates)


damage = with_changed_literal
