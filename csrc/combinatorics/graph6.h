// nauty's one-line graph formats. A line that starts with ':' is sparse6, and any other is graph6.
#pragma once

#include <string_view>

#include "base/big_vector.h"
#include "combinatorics/bits.h"

namespace tcsexam {

struct GraphLine {
  bool sparse;
  size_t order;
  std::string_view body;
};

// Checks the alphabet, and for graph6 the length. Throws Rejection.
GraphLine parse_graph_line(std::string_view line);

BitMatrix decode_graph6(const GraphLine& line, const Meter& meter);

// The ends of each edge, one after the other. Loops and repeats are kept.
BigVector<int64_t> decode_sparse6(const GraphLine& line);

}  // namespace tcsexam
