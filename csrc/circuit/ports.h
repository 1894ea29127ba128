// Decides which ports of two circuits correspond.
#pragma once

#include <string>
#include <string_view>

#include "circuit/aig.h"
#include "circuit/read.h"

namespace tcsexam {

enum class PortMatch {
  kAuto,  // By name if both circuits name the same inputs and outputs, and else by position.
  kPosition,
  kName,
};

// Two graphs whose ports correspond by position. The gates of both keep their order.
struct AlignedPair {
  Aig a;
  Aig b;
  bool is_by_name;
  bool is_reordered;    // Whether matching by position would pair other ports.
  std::string summary;  // What was read and how it was matched, for the verdict.
};

// Puts the ports of `b` into the order of `a`. Throws Rejection if they cannot be paired off.
AlignedPair match_ports(CircuitFile a, CircuitFile b, PortMatch match);

// Throws Rejection unless the circuits have equal numbers of inputs, and of outputs.
void require_equal_ports(const Aig& a, std::string_view a_file, const Aig& b,
                         std::string_view b_file);

}  // namespace tcsexam
