// Arithmetic progressions of one colour.
#pragma once

#include "witness/meter.h"
#include "witness/violations.h"

namespace tcsexam {

// Adds every `terms` positions, at least 2, that are evenly spaced and alike in colour. No colour
// is above `largest`. The culprit is the start and the step of one with the least step.
void find_progressions(const uint8_t* colours, size_t length, uint8_t largest, size_t terms,
                       Violations& found, Meter& meter);

}  // namespace tcsexam
