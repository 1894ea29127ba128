// Functions of up to six variables, one bit for each assignment.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tcsexam::sat {

using TruthTable = uint64_t;

constexpr uint32_t kTableVariables = 6;
constexpr TruthTable kAllOnes = ~TruthTable{0};
constexpr std::array<TruthTable, kTableVariables> kVariableTables = {
    0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
    0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};

constexpr TruthTable negated_if(bool negated, TruthTable table) {
  return table ^ (TruthTable{0} - negated);
}

// A conjunction of literals: bit i of a mask stands for variable i.
struct Cube {
  uint8_t positive = 0;
  uint8_t negative = 0;
};

// An irredundant sum of prime cubes that equals `function` (Minato and Morreale's method).
std::vector<Cube> cover_of(TruthTable function);

}  // namespace tcsexam::sat
