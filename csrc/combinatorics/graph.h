// Simple undirected graphs, read from a graph6 or sparse6 line, an adjacency matrix or an edge
// list.
//
// A table of two columns is an edge list, unless it is 2 by 2 and holds only zeros and ones. An
// edge that is given twice counts once. `order` is the number of vertices required, or 0 for any.
#pragma once

#include <cstdint>
#include <vector>

#include "combinatorics/bits.h"
#include "witness/table.h"

namespace tcsexam {

// The neighbours of v are neighbours[starts[v]] up to neighbours[starts[v + 1]].
struct SparseGraph {
  size_t order = 0;
  std::vector<uint32_t> starts;
  BigVector<uint32_t> neighbours;

  size_t degree(size_t vertex) const { return starts[vertex + 1] - starts[vertex]; }
  bool is_regular() const;
};

enum class Loops { kReject, kIgnore };

bool is_edge_list(const Table& table);

// If the table lists edges, `ends` gets the two ends of each, one after the other.
BitMatrix read_dense_graph(const Table& table, size_t order, Loops loops, const Meter& meter,
                           BigVector<int64_t>* ends = nullptr);
SparseGraph read_sparse_graph(const Table& table, size_t order, const Meter& meter);

SparseGraph to_sparse(const BitMatrix& graph, const Meter& meter);
void complement(BitMatrix& graph);

}  // namespace tcsexam
