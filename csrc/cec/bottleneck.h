// The narrowest place between the inputs and a part of the network: a minimum vertex cut.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cec/network.h"

namespace tcsexam::cec {

// The fewest nodes, apart from those of `above`, that block all paths from the inputs
// to the gates `above`, in order. Empty if over `max_size` are needed.
std::optional<std::vector<uint32_t>> find_bottleneck(const Network& network,
                                                     std::span<const uint32_t> above,
                                                     size_t max_size, uint64_t& work);

}  // namespace tcsexam::cec
