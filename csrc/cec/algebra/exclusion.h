// Proves that two literals are never true together, as the selects of a Booth multiplier are not.
//
// Their OR is then their total, and no product of the two enters a polynomial. Such products would
// cancel in the end, but could multiply for many steps before.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "cec/algebra/cell_graph.h"
#include "cec/algebra/meter.h"

namespace tcsexam::cec {

class Exclusion {
 public:
  Exclusion(const CellGraph& graph, const Signatures& signatures, Meter& meter)
      : graph_(graph), signatures_(signatures), meter_(meter) {}

  // False if it cannot be shown from the cells nearby.
  bool holds(Literal x, Literal y, uint32_t depth = 0);
  // For a pair that it holds for, in a graph with a log: a name for their AND, proved to be false.
  Literal witness(Literal x, Literal y);

 private:
  // Why it holds.
  struct Reason {
    enum { kNone, kFirstsParts, kSecondsParts, kWindow } kind = kNone;
    std::vector<uint32_t> leaves{};  // Of the window.
    Literal witness = kNoLiteral;
  };

  static uint64_t key_of(Literal x, Literal y) { return uint64_t{x} << 32 | y; }
  bool is_known(Literal x, Literal y) const;
  void prove_by_parts(Literal both, Literal x, Literal y);
  bool holds_by_parts(Literal x, Literal y, uint32_t depth);
  bool holds_in_window(Literal x, Literal y, std::vector<uint32_t>& leaves);

  const CellGraph& graph_;
  const Signatures& signatures_;
  Meter& meter_;
  std::unordered_map<uint64_t, Reason> known_;  // By the pair, the lower first.
};

}  // namespace tcsexam::cec
