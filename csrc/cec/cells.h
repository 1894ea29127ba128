// Groups gates into cells for the solver: an exclusive-or, a multiplexer or a majority becomes one
// variable with a few clauses, where its gates would take several variables.
#pragma once

#include <cstdint>
#include <vector>

#include "cec/rewriter.h"
#include "circuit/word_table.h"

namespace tcsexam::cec {

struct CellShape {
  std::vector<uint32_t> leaves;  // At most kNumWordInputs, descending.
  std::vector<uint32_t> gates;   // Descending, so the root is first.
  WordTable function = 0;        // Of the root over the leaves.
};

class CellFinder {
 public:
  explicit CellFinder(const Graph& graph) : graph_(graph) {}

  // Valid until the next call.
  const CellShape& cell_of(uint32_t root);

 private:
  struct Leaf {
    uint32_t node;
    uint32_t uses;     // By gates of the cell.
    bool is_selected;  // Whether it is half of a multiplexer.
  };

  bool is_multiplexer(uint32_t node) const;
  void absorb(uint32_t node);
  void compute_function();

  const Graph& graph_;
  CellShape shape_;
  std::vector<Leaf> frontier_;
  std::vector<std::pair<uint32_t, WordTable>> tables_;
};

}  // namespace tcsexam::cec
