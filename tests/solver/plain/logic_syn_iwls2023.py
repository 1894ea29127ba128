"""One big integer for each signal, with a bit for each minterm."""

from tests.circuits.plain import all_patterns, parse_binary, simulate, with_changed_literal
from tests.solver.kit import require

BINARY = True


def value(instance, answer):
    rows = instance.split()
    num_inputs = len(rows[0]).bit_length() - 1
    circuit, rest = parse_binary(answer)
    require(rest.isascii() and circuit.num_inputs == num_inputs)
    require(simulate(circuit, *all_patterns(num_inputs)) == [int(row, 2) for row in rows])
    return len(circuit.gates)


damage = with_changed_literal
