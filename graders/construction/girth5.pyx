# Graphs with no cycle of 3 or 4 vertices. The value is the number of edges.
from combinatorics cimport (
    BitMatrix, Loops, count_bits, find_short_cycles, has_triangle_or_square, read_dense_graph,
    to_sparse,
)


cdef class Girth5(Family):
    name = "girth5"
    layout = "graph"

    cdef size_t order

    def __init__(self, params):
        self.order = params.whole("n", 1, LARGEST_SIZE, ANY)

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef BigVector[int64_t] ends
        cdef BitMatrix graph = read_dense_graph(table, self.order, Loops.kReject, meter, &ends)
        if not has_triangle_or_square(graph, ends, meter):
            finding.accept(count_bits(graph.words, meter) // 2, graph.rows)
            return
        find_short_cycles(to_sparse(graph, meter), 5, finding.violations, meter)
        finding.reject("vertices ", finding.violations.culprit, " form a cycle")

    def note(self, order, _):
        return f"{order} vertices"
