// The cells that a growing list of nodes determines, and the cells just above those.
//
// For the operand bits of an adder's lowest columns, these are the carry logic so far and the sum
// of the next column, in whatever order the graph has them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cec/algebra/cell_graph.h"
#include "cec/algebra/meter.h"

namespace tcsexam::cec {

class Closure {
 public:
  Closure(const CellGraph& graph, Meter& meter);

  void push(uint32_t node) { sources_.push_back(node); }
  void pop_down_to(size_t size);
  // What needs the sources from this place on to be determined, and three layers of its readers.
  // Ascending.
  std::vector<uint32_t> surroundings(size_t first_source);

 private:
  std::span<const uint32_t> readers_of(uint32_t node) const {
    return std::span(readers_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }
  void close(uint32_t node);

  const CellGraph& graph_;
  Meter& meter_;
  std::vector<uint32_t> starts_;  // By node, in `readers_`.
  std::vector<uint32_t> readers_;
  std::vector<uint32_t> sources_;
  std::vector<size_t> marks_;  // For each source that was followed, the size of `closed_` before.
  std::vector<uint32_t> closed_;
  std::vector<bool> is_closed_;
};

}  // namespace tcsexam::cec
