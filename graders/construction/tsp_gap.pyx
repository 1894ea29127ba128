# Metrics on a few cities. The value is the shortest tour over the subtour relaxation's optimum.
from combinatorics cimport is_edge_list, read_sparse_graph
from tours cimport (
    Costs, SubtourOptimum, find_nonpositive_costs, find_shortcuts, kMaxTourCities, path_lengths,
    read_cost_matrix, read_rectilinear_costs, shortest_tour, solve_alone, solve_subtour_relaxation,
)


cdef class TspGap(Family):
    name = "tsp-gap"
    fact_names = ("n",)

    cdef readonly str layout
    cdef size_t cities
    cdef flag from_graph, from_points

    def __init__(self, params):
        self.cities = params.whole("n", 3, LARGEST_SIZE, ANY)
        self.layout = params.choice("form", ("metric", "graph", "rectilinear"))
        self.from_graph = self.layout == "graph"
        self.from_points = self.layout == "rectilinear"

    cdef void judge(self, const Table& table, Finding& finding, Meter& meter) noexcept nogil:
        cdef Costs costs
        if self.from_points:
            costs = read_rectilinear_costs(table)
        elif self.from_graph or table.element == Element.kGraphLine or is_edge_list(table):
            costs = path_lengths(read_sparse_graph(table, self.cities, meter))
        else:
            costs = read_cost_matrix(table)
        if self.cities != ANY and costs.cities != self.cities:
            finding.reject("found ", costs.cities, " cities, but wanted ", self.cities)
        elif costs.cities < 3:
            finding.reject("found ", costs.cities, " cities, but a tour takes at least 3")
        else:
            judge_metric(costs, table.holds_integers(), finding, meter)
        if finding.violations.count != 0:
            return
        if costs.cities > kMaxTourCities:
            finding.give_up(
                "the distances are a metric, but ", costs.cities,
                " cities are more than the limit of ", kMaxTourCities, " for an exact tour",
            )
            return
        finding.value = shortest_tour(costs, meter)
        cdef SubtourOptimum relaxed = solve_subtour_relaxation(costs, meter)
        finding.denominator = relaxed.value
        finding.facts[0], finding.facts[1] = costs.cities, relaxed.denominator
        finding.defer()

    cdef tuple settle(self, witness, Finding& finding):
        tour = to_integer(finding.value)
        relaxed = Fraction(to_integer(finding.denominator), finding.facts[1])
        note = f"{finding.facts[0]} cities"
        if holds_integers(witness):
            note += f", best tour {tour}, subtour LP {relaxed}"
        return tour / relaxed, note

    @staticmethod
    def subtour_point(rows):
        """An optimal point for a matrix of integers, as a matrix of numerators and a denominator."""
        cdef Costs costs
        costs.cities = len(rows)
        if not 3 <= costs.cities <= kMaxTourCities:
            raise ValueError("too few or too many cities")
        for one in range(costs.cities):
            for other in range(costs.cities):
                costs.entries.push_back(from_integer(rows[one][other]))
        cdef SubtourOptimum relaxed = solve_alone(costs)
        weights = [relaxed.weights[index] for index in range(relaxed.weights.size())]
        return np.reshape(weights, (len(rows), -1)).tolist(), relaxed.denominator


cdef void judge_metric(Costs& costs, flag unscaled, Finding& finding, Meter& meter) noexcept nogil:
    find_nonpositive_costs(costs, finding.violations)
    if finding.needs_reason():
        finding.reject("the distance between cities ", finding.violations.culprit, " is not positive")
        return
    find_shortcuts(costs, finding.violations, meter)
    if not finding.needs_reason():
        return
    cdef const int64_t* at = finding.violations.culprit.data()
    cdef Int128 direct = costs.at(at[0], at[2])
    cdef Int128 saved = direct - costs.at(at[0], at[1]) - costs.at(at[1], at[2])
    if unscaled:
        finding.reject(
            "the distance ", direct, " from city ", at[0], " to ", at[2], " is longer by ", saved,
            " than the way through ", at[1],
        )
    else:
        finding.reject(
            "the distance from city ", at[0], " to ", at[2], " is longer, by a share of ",
            <double>saved / <double>direct, ", than the way through ", at[1],
        )
