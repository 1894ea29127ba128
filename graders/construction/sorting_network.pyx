# Comparator networks that sort. The value is the number of comparators.
from combinatorics cimport (
    Network, find_unsorted_inputs, network_depth, read_network, run_network, spell_bits,
)


cdef class SortingNetwork(Family):
    name = "sorting-network"
    layout = "network"

    cdef size_t wires

    def __init__(self, params):
        self.wires = params.whole("inputs", 1, 64, ANY)

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef Network network = read_network(table, self.wires)
        find_unsorted_inputs(network, finding.violations, meter)
        finding.accept(network.comparators.size(), network.wires, network_depth(network))
        if not finding.needs_reason():
            return
        cdef uint64_t unsorted = 0
        cdef size_t wire
        for wire in range(network.wires):
            unsorted |= <uint64_t>finding.violations.culprit[wire] << wire
        finding.reject(
            "the input ", spell_bits(unsorted, network.wires), " comes out as ",
            spell_bits(run_network(network, unsorted), network.wires),
        )

    def note(self, wires, depth):
        return f"{wires} inputs, depth {depth}"
