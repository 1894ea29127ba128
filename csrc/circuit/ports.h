// Decides which ports of two circuits correspond.
#pragma once

#include <string_view>

#include "circuit/aig.h"

namespace tcsexam {

enum class PortMatch { kPosition, kName };

// Returns `b` with its inputs and outputs in the order of `a`; its gates keep their order. Throws
// Rejection, citing the two file names, if the counts differ or the port names do not pair off.
Aig match_ports(const Aig& a, std::string_view a_file, Aig b, std::string_view b_file,
                PortMatch match);

}  // namespace tcsexam
