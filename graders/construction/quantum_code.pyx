# Stabilizer codes, which may be degenerate. The value is the exact distance.
from combinatorics cimport (
    Pauli, Stabilizer, add_support, find_anticommuting, find_dependent, lightest_logical,
    read_stabilizer, spell_pauli, weight,
)


cdef class QuantumCode(Family):
    name = "quantum-code"
    layout = "paulis"

    cdef size_t qubits, logical_qubits, distance

    def __init__(self, params):
        self.qubits = params.whole("n", 2, 64, ANY)
        self.logical_qubits = params.whole("k", 1, (self.qubits or 64) - 1, ANY)
        self.distance = params.whole("distance", 1, 64, 1)

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef Stabilizer code = read_stabilizer(table, self.qubits, meter)
        cdef size_t num_generators = code.generators.size()
        if self.logical_qubits != ANY and num_generators + self.logical_qubits != code.qubits:
            finding.reject(
                "found ", num_generators, " generators on ", code.qubits, " qubits, but wanted ",
                self.logical_qubits, " fewer generators than qubits",
            )
            return
        if num_generators >= code.qubits:
            finding.reject(num_generators, " generators on ", code.qubits, " qubits encode nothing")
            return
        find_anticommuting(code, finding.violations, meter)
        if finding.needs_reason():
            finding.reject("generators ", finding.violations.culprit, " do not commute")
        find_dependent(code, finding.violations)
        if finding.needs_reason():
            finding.reject("generator ", finding.violations.culprit, " is a product of earlier ones")
        if finding.violations.count != 0:
            return

        cdef Pauli logical = lightest_logical(code, meter)
        if weight(logical) < self.distance:
            add_support(logical, finding.violations)
            finding.reject(
                "the logical operator ", spell_pauli(logical, code.qubits), " has weight ",
                weight(logical), ", but wanted at least ", self.distance,
            )
        finding.accept(weight(logical), code.qubits, code.qubits - num_generators)

    def note(self, qubits, logical_qubits):
        return f"{logical_qubits} of {qubits} qubits encoded"
