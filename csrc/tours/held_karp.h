// The exact length of a shortest tour.
#pragma once

#include "tours/metric.h"

namespace tcsexam {

constexpr size_t kMaxTourCities = 30;

// For 3 to kMaxTourCities cities, with no negative cost.
Int128 shortest_tour(const Costs& costs, Meter& meter);

}  // namespace tcsexam
