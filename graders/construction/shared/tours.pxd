# csrc/tours/.
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from combinatorics cimport SparseGraph
from witness cimport Int128, Meter, Table, Violations


cdef extern from "tours/metric.h" namespace "tcsexam" nogil:
    cdef cppclass Costs:
        size_t cities
        vector[Int128] entries
        Int128 at(size_t one, size_t other)

    Costs read_cost_matrix(const Table&)
    Costs read_rectilinear_costs(const Table&)
    Costs path_lengths(const SparseGraph&)
    void find_nonpositive_costs(const Costs&, Violations&)
    void find_shortcuts(const Costs&, Violations&, Meter&)


cdef extern from "tours/held_karp.h" namespace "tcsexam" nogil:
    const size_t kMaxTourCities
    Int128 shortest_tour(const Costs&, Meter&)


cdef extern from "tours/subtour.h" namespace "tcsexam" nogil:
    cdef cppclass SubtourOptimum:
        Int128 value
        int64_t denominator
        vector[int64_t] weights

    SubtourOptimum solve_subtour_relaxation(const Costs&, Meter&)
    SubtourOptimum solve_alone "tcsexam::solve_subtour_relaxation"(const Costs&) except +
