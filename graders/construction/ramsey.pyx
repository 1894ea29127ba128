# Graphs with no clique of s vertices and no independent set of t. The value is the order.
from combinatorics cimport BitMatrix, Loops, complement, find_cliques, read_dense_graph


cdef class Ramsey(Family):
    name = "ramsey"
    layout = "graph"

    cdef size_t clique_size, independent_size, order

    def __init__(self, params):
        self.clique_size = params.whole("s", 2, LARGEST_SIZE)
        self.independent_size = params.whole("t", 2, LARGEST_SIZE)
        self.order = params.whole("n", 1, LARGEST_SIZE, ANY)

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef BitMatrix graph = read_dense_graph(table, self.order, Loops.kIgnore, meter)
        find_cliques(graph, self.clique_size, finding.violations, meter)
        if finding.needs_reason():
            finding.reject("vertices ", finding.violations.culprit, " form a clique")
        complement(graph)
        find_cliques(graph, self.independent_size, finding.violations, meter)
        if finding.needs_reason():
            finding.reject("vertices ", finding.violations.culprit, " form an independent set")
        finding.accept(graph.rows)
