# csrc/geometry/.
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

    const int kGridBits
    const double kLeastGridCoordinate

    Points read_points(const Table&, size_t count, size_t dimension)
    void find_zero_rows(const Points&, Violations&)
    double scale_to_unit_cube(Points&)
    Points directions_of(const Points&)
    void keep_least_angles(const Points&, vector[Pair]&)
    Int128 grid_squared_distance(const Points&, Pair)
    void add_close_on_grid(const Points&, const vector[Pair]&, Int128 least, Violations&)


cdef extern from "geometry/lattice.h" namespace "tcsexam" nogil:
    size_t rows_kept_apart(const Points&, Meter&)
