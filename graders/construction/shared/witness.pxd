# csrc/witness/. No kernel is declared `except +`: a C++ exception passes through a family's judge(),
# which holds no Python object, and is caught by judge_all().
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libcpp cimport bool as flag
from libcpp.string cimport string
from libcpp.vector cimport vector


cdef extern from "witness/batch.h" namespace "tcsexam" nogil:
    ctypedef long long Int128

    cdef cppclass BigVector[T]:
        T& operator[](size_t)
        size_t size()

    cdef cppclass Meter:
        void afford(double steps)

    cdef struct Pair:
        uint32_t first
        uint32_t second

    cdef cppclass Violations:
        uint64_t count
        vector[int64_t] culprit
        flag full()
        flag add(...)

    cdef enum class Outcome:
        kUndecided, kAccepted, kRejected, kDeferred, kFailed

    cdef cppclass Finding:
        Outcome outcome
        Int128 value
        Int128 denominator
        int64_t facts[2]
        Violations violations
        vector[Pair] doubtful
        string reason
        void accept(Int128 value, ...)
        void defer()
        flag needs_reason()
        void reject(...)
        void give_up(...)

    cdef enum class Element:
        kUint8, kInt8, kInt16, kInt32, kInt64, kFloat32, kFloat64, kGraphLine

    cdef cppclass Table:
        const char* data
        Element element
        size_t rows
        size_t columns
        Py_ssize_t row_stride
        Py_ssize_t column_stride
        size_t order
        double scale
        flag rounded
        const char* wide
        size_t exact_bits
        size_t size()
        flag holds_integers()

    cdef cppclass SmallEntries:
        void read(const Table&, uint8_t most, const Meter&)
        const uint8_t* data()
        uint8_t largest()

    flag fits_doubles(const Table&)

    cdef cppclass BatchOptions:
        void (*judge)(void*, const Table&, Finding&, Meter&) noexcept nogil
        void* grader
        flag (*should_stop)(void*) noexcept nogil
        void* caller
        uint64_t max_violations
        double budget
        unsigned threads

    flag judge_all(const vector[Table]&, vector[Finding]&, const BatchOptions&) except +
