# csrc/combinatorics/.
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libcpp cimport bool as flag
from libcpp.string cimport string
from libcpp.vector cimport vector

from witness cimport BigVector, Meter, Pair, Table, Violations


cdef extern from "combinatorics/bits.h" namespace "tcsexam" nogil:
    cdef cppclass BitMatrix:
        size_t rows
        size_t columns
        vector[uint64_t] words
        flag test(size_t row, size_t column)

    size_t count_bits(const vector[uint64_t]&, const Meter&)
    string spell_bits(uint64_t word, size_t count)


cdef extern from "combinatorics/graph.h" namespace "tcsexam" nogil:
    cdef cppclass SparseGraph:
        size_t order
        size_t degree(size_t vertex)
        flag is_regular()

    cdef enum class Loops:
        kReject, kIgnore

    flag is_edge_list(const Table&)
    BitMatrix read_dense_graph(const Table&, size_t order, Loops, const Meter&)
    BitMatrix read_dense_graph(const Table&, size_t order, Loops, const Meter&, BigVector[int64_t]*)
    SparseGraph read_sparse_graph(const Table&, size_t order, const Meter&)
    SparseGraph to_sparse(const BitMatrix&, const Meter&)
    void complement(BitMatrix&)


cdef extern from "combinatorics/cliques.h" namespace "tcsexam" nogil:
    void find_cliques(const BitMatrix&, size_t size, Violations&, Meter&)


cdef extern from "combinatorics/cycles.h" namespace "tcsexam" nogil:
    size_t girth(const SparseGraph&, size_t least, Meter&)
    void find_short_cycles(const SparseGraph&, size_t least, Violations&, Meter&)
    flag has_triangle_or_square(const BitMatrix&, const BigVector[int64_t]& ends, Meter&)


cdef extern from "combinatorics/hamming.h" namespace "tcsexam" nogil:
    cdef cppclass CodeSize:
        size_t num_words
        size_t least_distance

    BitMatrix read_words(const Table&, size_t length, const Meter&)
    size_t hamming_distance(const BitMatrix&, size_t one, size_t other)
    CodeSize find_close_words(const BitMatrix&, size_t distance, flag merge, Violations&, Meter&)
    size_t find_uncovered_words(const BitMatrix&, size_t radius, Violations&, Meter&)


cdef extern from "combinatorics/ternary.h" namespace "tcsexam" nogil:
    const size_t kMaxTernaryDimension
    size_t find_lines(const uint8_t* digits, size_t rows, size_t dimension, Violations&, Meter&)


cdef extern from "combinatorics/progressions.h" namespace "tcsexam" nogil:
    void find_progressions(
        const uint8_t* colours, size_t length, uint8_t largest, size_t terms, Violations&, Meter&
    )


cdef extern from "combinatorics/latin.h" namespace "tcsexam" nogil:
    void find_repeated_cells(const uint8_t*, size_t squares, size_t order, Violations&, Meter&)


cdef extern from "combinatorics/stabilizers.h" namespace "tcsexam" nogil:
    cdef cppclass Pauli:
        uint64_t x
        uint64_t z

    cdef cppclass Stabilizer:
        size_t qubits
        vector[Pauli] generators

    Stabilizer read_stabilizer(const Table&, size_t qubits, const Meter&)
    void find_anticommuting(const Stabilizer&, Violations&, const Meter&)
    void find_dependent(const Stabilizer&, Violations&)
    Pauli lightest_logical(const Stabilizer&, Meter&)
    void add_support(const Pauli&, Violations&)
    size_t weight(const Pauli&)
    string spell_pauli(const Pauli&, size_t qubits)


cdef extern from "combinatorics/comparators.h" namespace "tcsexam" nogil:
    cdef cppclass Network:
        size_t wires
        vector[Pair] comparators

    Network read_network(const Table&, size_t wires)
    void find_unsorted_inputs(const Network&, Violations&, Meter&)
    uint64_t run_network(const Network&, uint64_t input)
    size_t network_depth(const Network&)
