#include "combinatorics/graph.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "combinatorics/graph6.h"
#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr size_t kMaxDenseOrder = size_t{1} << 14;
constexpr size_t kMaxSparseOrder = size_t{1} << 22;

struct EdgeList {
  size_t order;
  BigVector<int64_t> ends;
};

void require_order(size_t found, size_t wanted, size_t limit) {
  if (wanted != 0 && found != wanted) reject("found ", found, " vertices, but wanted ", wanted);
  if (found == 0) reject("the graph has no vertices");
  if (found > limit) throw Undecided(concat("more vertices than the limit of ", limit));
}

[[noreturn, gnu::noinline]] void reject_loop(size_t vertex) {
  reject("vertex ", vertex, " is joined to itself");
}

GraphLine line_of(const Table& table) {
  return parse_graph_line({table.data, table.columns});
}

// Empty if the table holds the graph as a matrix, packed or not.
std::optional<EdgeList> read_edges(const Table& table, size_t order, size_t limit) {
  if (table.element == Element::kGraphLine) {
    if (table.columns == 0 || table.data[0] != ':') return std::nullopt;
    const GraphLine line = line_of(table);
    require_order(line.order, order, limit);
    return EdgeList{line.order, decode_sparse6(line)};
  }
  if (!is_edge_list(table)) return std::nullopt;
  size_t found = table.order != 0 ? table.order : order;
  if (found != 0) require_order(found, order, limit);
  const int64_t last = found != 0 ? found - 1 : INT32_MAX;
  BigVector<int64_t> ends = integer_entries(table, last, "a vertex");
  if (found == 0) {
    int32_t largest = -1;
    for (const int32_t end : ends) largest = std::max(largest, end);
    found = int64_t{largest} + 1;
    require_order(found, order, limit);
  }
  return EdgeList{found, std::move(ends)};
}

void require_symmetry(const BitMatrix& graph, const Meter& meter) {
  const BitMatrix mirror = transposed(graph, meter);
  if (mirror.words == graph.words) return;
  for (size_t row = 0; row < graph.rows; ++row) {
    for (size_t column = 0; column < graph.rows; ++column) {
      if (graph.test(row, column) && !mirror.test(row, column)) {
        reject("the matrix is not symmetric: row ", row, " has 1 in column ", column, ", but row ",
               column, " has 0 in column ", row);
      }
    }
  }
}

BitMatrix read_matrix(const Table& table, size_t order, Loops loops, const Meter& meter) {
  if (table.element == Element::kGraphLine) {
    const GraphLine line = line_of(table);
    require_order(line.order, order, kMaxDenseOrder);
    return decode_graph6(line, meter);
  }
  if (table.rows != table.columns) {
    reject("found ", table.rows, " rows of ", table.columns,
           " entries, but wanted a square matrix or one edge to a row");
  }
  if (table.order != 0) require_order(table.rows, table.order, kMaxDenseOrder);
  require_order(table.rows, order, kMaxDenseOrder);
  SmallEntries entries;
  entries.read(table, 1, meter);
  BitMatrix graph = pack_rows(entries.data(), table.rows, table.rows, 0, meter);
  for (size_t vertex = 0; vertex < graph.rows; ++vertex) {
    if (!graph.test(vertex, vertex)) continue;
    if (loops == Loops::kReject) reject_loop(vertex);
    graph.clear(vertex, vertex);
  }
  require_symmetry(graph, meter);
  return graph;
}

void drop_repeated_neighbours(SparseGraph& graph) {
  std::vector<uint32_t> last_seen_from(graph.order, UINT32_MAX);
  uint32_t kept = 0;
  for (uint32_t vertex = 0, slot = 0; vertex < graph.order; ++vertex) {
    for (; slot < graph.starts[vertex + 1]; ++slot) {
      const uint32_t neighbour = graph.neighbours[slot];
      graph.neighbours[kept] = neighbour;
      kept += last_seen_from[neighbour] != vertex;
      last_seen_from[neighbour] = vertex;
    }
    graph.starts[vertex + 1] = kept;
  }
  graph.neighbours.resize(kept);
}

// Returns false, and leaves the graph unusable, unless all vertices have as many ends.
bool fill_as_regular(SparseGraph& graph, const BigVector<int64_t>& ends) {
  const uint32_t total = ends.size();
  const uint32_t degree = total / graph.order;
  if (degree * graph.order != total) return false;
  uint32_t* const starts = graph.starts.data();
  uint32_t* const neighbours = graph.neighbours.data();
  for (uint32_t vertex = 0; vertex < graph.order; ++vertex) starts[vertex + 1] = vertex * degree;
  for (auto end = ends.begin(); end != ends.end(); end += 2) {
    const uint32_t one = starts[end[0] + 1]++;
    const uint32_t other = starts[end[1] + 1]++;
    if (std::max(one, other) >= total) return false;
    neighbours[one] = end[1];
    neighbours[other] = end[0];
  }
  return graph.degree(0) == degree && graph.is_regular();
}

}  // namespace

bool SparseGraph::is_regular() const {
  const uint32_t first = degree(0);
  uint32_t differences = 0;
  for (size_t vertex = 1; vertex < order; ++vertex) differences |= first ^ degree(vertex);
  return differences == 0;
}

bool is_edge_list(const Table& table) {
  if (table.element == Element::kGraphLine) return false;
  if (table.rows == 0) return true;
  if (table.columns != 2) return false;
  if (table.rows != 2 || table.order > 2) return true;
  const BigVector<double> entries = real_entries(table);
  return *std::max_element(entries.begin(), entries.end()) > 1;
}

BitMatrix read_dense_graph(const Table& table, size_t order, Loops loops, const Meter& meter,
                           BigVector<int64_t>* ends) {
  std::optional<EdgeList> edges = read_edges(table, order, kMaxDenseOrder);
  if (!edges) return read_matrix(table, order, loops, meter);
  BitMatrix graph(edges->order, edges->order);
  with_best_kernel(meter, [&, words = graph.words.data(), stride = graph.stride](auto) {
    const size_t row_bits = stride * kWordBits;
    const auto set = [words](size_t bit) {
      words[bit / kWordBits] |= uint64_t{1} << bit % kWordBits;
    };
    for (auto end = edges->ends.begin(); end != edges->ends.end(); end += 2) {
      const size_t one = end[0];
      const size_t other = end[1];
      if (one != other) {
        set(one * row_bits + other);
        set(other * row_bits + one);
      } else if (loops == Loops::kReject) {
        reject_loop(one);
      }
    }
  });
  if (ends != nullptr) *ends = std::move(edges->ends);
  return graph;
}

SparseGraph read_sparse_graph(const Table& table, size_t order, const Meter& meter) {
  const std::optional<EdgeList> edges = read_edges(table, order, kMaxSparseOrder);
  if (!edges) return to_sparse(read_matrix(table, order, Loops::kReject, meter), meter);
  const BigVector<int64_t>& ends = edges->ends;
  if (ends.size() > INT32_MAX) throw Undecided("more edges than the limit of 2^30");
  SparseGraph graph{edges->order, std::vector<uint32_t>(edges->order + 2),
                    BigVector<uint32_t>(ends.size())};
  uint32_t* const starts = graph.starts.data();
  // Edges that rise, each with its lower end first, cannot repeat.
  const bool is_sorted = with_best_kernel(meter, [&](auto) {
    int64_t signs = ends.empty() ? -1 : ends[0] - ends[1];
    for (size_t at = 2; at < ends.size(); at += 2) {
      signs &= (ends[at] - ends[at + 1]) &
               ((ends[at - 2] << 32 | ends[at - 1]) - (ends[at] << 32 | ends[at + 1]));
    }
    return signs < 0;
  });
  for (size_t at = 0; !is_sorted && at < ends.size(); at += 2) {
    if (ends[at] == ends[at + 1]) reject_loop(ends[at]);
  }
  if (!fill_as_regular(graph, ends)) {
    std::fill(graph.starts.begin(), graph.starts.end(), 0);
    for (const int64_t end : ends) ++starts[end + 2];
    std::partial_sum(graph.starts.begin(), graph.starts.end(), graph.starts.begin());
    for (auto end = ends.begin(); end != ends.end(); end += 2) {
      graph.neighbours[starts[end[0] + 1]++] = end[1];
      graph.neighbours[starts[end[1] + 1]++] = end[0];
    }
  }
  graph.starts.pop_back();
  if (!is_sorted) drop_repeated_neighbours(graph);
  return graph;
}

SparseGraph to_sparse(const BitMatrix& graph, const Meter& meter) {
  SparseGraph sparse{graph.rows, std::vector<uint32_t>(graph.rows + 1),
                     BigVector<uint32_t>(count_bits(graph.words, meter))};
  uint32_t slot = 0;
  for (size_t vertex = 0; vertex < graph.rows; ++vertex) {
    for_each_bit(graph.row(vertex), graph.stride,
                 [&](size_t neighbour) { sparse.neighbours[slot++] = neighbour; });
    sparse.starts[vertex + 1] = slot;
  }
  return sparse;
}

void complement(BitMatrix& graph) {
  for (size_t vertex = 0; vertex < graph.rows; ++vertex) {
    for (size_t word = 0; word < graph.stride; ++word) {
      graph.row(vertex)[word] ^= low_bits(graph.columns - word * kWordBits);
    }
    graph.clear(vertex, vertex);
  }
}

}  // namespace tcsexam
