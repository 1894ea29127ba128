// The two circuits as cells. The merged and the separate view have only ripple-carry adders.
#pragma once

#include <array>
#include <optional>

#include "cec/algebra/cell_graph.h"
#include "cec/algebra/meter.h"
#include "cec/lineage.h"
#include "cec/tuning.h"

namespace tcsexam::cec {

struct View {
  static constexpr uint64_t kBytesPerGate = 400;  // At most, while it is made.

  // For making the merged or the separate view with so much work.
  static uint64_t max_bytes(const Lineage& lineage, const AlgebraOptions& options, uint64_t work);

  CellGraph graph;
  Images images;                    // Of the original nodes.
  uint32_t longest_fast_adder = 0;  // In bits, of those that were made ripple-carry.

  // Where `classes` are those of the graph's nodes. kNoLiteral for a node without an image.
  Literal class_of(uint32_t node, EqualLiterals& classes) const {
    return images[node] == kNoLiteral ? kNoLiteral : classes.lowest(images[node]);
  }
};

// The cells of a network as they stand. Here the images are those of its own nodes.
View plain_view(const Network& network, PartsLog* log, Meter& meter);
// All known merges apply, so that unlike adders above one tree become the same cells.
View merged_view(Lineage& lineage, const AlgebraOptions& options, PartsLog* log, Meter& meter);

// Each circuit keeps its own adders whole, and known merges join only the logic around them. Those
// adders do not depend on the merges, so they are found once.
class SeparateViews {
 public:
  View get(Lineage& lineage, const AlgebraOptions& options, PartsLog* log, Meter& meter,
           bool drops_false_gates = false);

 private:
  std::array<std::optional<View>, 2> apart_;  // With false gates, and without.
};

}  // namespace tcsexam::cec
