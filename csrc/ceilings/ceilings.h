// Bare loops that check nothing. Their speed on a machine bounds that of the graders there.
#pragma once

#include <cstdint>

#include "base/text.h"

namespace tcsexam {

// Looks at every byte once.
uint64_t count_lines(const Text& text);

// Converts every integer, as the graders' fastest readers do.
int64_t sum_integers(const Text& text);

// ANDs blocks of bits that lie in the first-level cache, at the width that simulation uses. Returns
// the evaluations made, counting one for each gate and input pattern.
uint64_t evaluate_gates(uint64_t rounds);

}  // namespace tcsexam
