// A small function as a sum of products, from which its clauses are made.
#pragma once

#include <cstdint>
#include <vector>

#include "circuit/word_table.h"

namespace tcsexam::sat {

// A conjunction of literals: bit i of a mask stands for variable i.
struct Cube {
  uint8_t positive = 0;
  uint8_t negative = 0;
};

// An irredundant sum of prime cubes that equals `function` (Minato and Morreale's method).
std::vector<Cube> cover_of(WordTable function);

}  // namespace tcsexam::sat
