# Regular graphs with no cycle shorter than a given girth. The value is the order.
from combinatorics cimport SparseGraph, find_short_cycles, girth, read_sparse_graph


cdef class Cage(Family):
    name = "cage"
    layout = "graph"
    fact_names = ("degree", "girth")

    cdef size_t degree, least_girth, order

    def __init__(self, params):
        self.degree = params.whole("degree", 2, LARGEST_SIZE, ANY)
        self.least_girth = params.whole("girth", 3, LARGEST_SIZE, 3)
        self.order = params.whole("n", 1, LARGEST_SIZE, ANY)

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef SparseGraph graph = read_sparse_graph(table, self.order, meter)
        cdef size_t degree = self.degree if self.degree != ANY else commonest_degree(graph)
        cdef size_t vertex
        for vertex in range(0 if graph.degree(0) == degree and graph.is_regular() else graph.order):
            if graph.degree(vertex) != degree and finding.violations.add(vertex):
                break
        if finding.needs_reason():
            vertex = finding.violations.culprit[0]
            finding.reject(
                "vertex ", vertex, " has ", graph.degree(vertex), " neighbours, but wanted ", degree
            )
        if finding.violations.full():
            return

        cdef size_t shortest = girth(graph, self.least_girth, meter)
        if shortest == 0 or shortest >= self.least_girth:
            finding.accept(graph.order, degree, shortest)
            return
        find_short_cycles(graph, self.least_girth, finding.violations, meter)
        if finding.outcome != Outcome.kRejected:
            finding.reject(
                "vertices ", finding.violations.culprit, " form a cycle of ",
                finding.violations.culprit.size(), ", but the girth must be at least ",
                self.least_girth,
            )

    def note(self, degree, girth):
        return f"{degree}-regular, girth {girth}"


cdef size_t commonest_degree(SparseGraph& graph) noexcept nogil:
    """The degree of most vertices, if there is one (by majority vote), and at least 2."""
    cdef size_t vertex, degree = 0, lead = 0
    for vertex in range(1 if graph.is_regular() else graph.order):
        if lead == 0:
            degree = graph.degree(vertex)
        lead = lead + 1 if graph.degree(vertex) == degree else lead - 1
    return degree if degree > 2 else 2
