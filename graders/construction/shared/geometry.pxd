# csrc/geometry/.
from libc.stdint cimport int64_t
from libcpp cimport bool as flag
from libcpp.vector cimport vector

from witness cimport BigVector, Int128, Meter, Pair, Table, Violations


cdef extern from "geometry/pairs.h" namespace "tcsexam" nogil:
    cdef cppclass Points:
        size_t count
        size_t dimension
        BigVector[double] coordinates

    double rounding_margin(size_t dimension, double squared_length)
    void find_close_pairs(
        const Points&, double limit, double margin, size_t first_row, Violations&, vector[Pair]&,
        Meter&,
    )
    void add_closest_pairs(const Points&, double margin, vector[Pair]&, Meter&)


cdef extern from "geometry/vectors.h" namespace "tcsexam" nogil:
    cdef cppclass ExactPoints:
        flag read(const Table&)
        Int128 squared_distance(Pair)
        Int128 largest_squared_length()

    Points read_points(const Table&, size_t count, size_t dimension)
    void find_zero_rows(const Points&, Violations&)
    double scale_to_unit_cube(Points&)
    Points directions_of(const Points&)
    void keep_least_angles(const Points&, vector[Pair]&)


cdef extern from "geometry/grid.h" namespace "tcsexam" nogil:
    const int kGridBits

    cdef cppclass GridPoints:
        flag read(const Points&, const Meter&)
        int64_t edge_gap()
        Int128 least_squared_distance(Int128 most, Int128 enough, Meter&)
        void add_close(const vector[Pair]&, Int128 least, Violations&)
        void add_near_edge(int64_t least, Violations&)


cdef extern from "geometry/lattice.h" namespace "tcsexam" nogil:
    size_t rows_kept_apart(const Points&, Meter&)
