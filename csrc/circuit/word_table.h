// Truth tables of up to six inputs, which fit into one word.
#pragma once

#include <array>
#include <cstdint>

namespace tcsexam {

using WordTable = uint64_t;

constexpr uint32_t kNumWordInputs = 6;
constexpr WordTable kAllOnes = ~WordTable{0};

// The table of each input: bit m is set if that input is true in minterm m.
constexpr std::array<WordTable, kNumWordInputs> kWordInputs = {
    0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
    0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};

constexpr WordTable constant_table(bool value) {
  return WordTable{0} - value;
}

constexpr WordTable negated_if(bool negated, WordTable table) {
  return table ^ constant_table(negated);
}

// A table with one input fixed to false, and to true.
struct Cofactors {
  Cofactors(WordTable table, uint32_t input)
      : low(table & ~kWordInputs[input]), high(table & kWordInputs[input]) {
    low |= low << (1 << input);
    high |= high >> (1 << input);
  }

  WordTable low;
  WordTable high;
};

}  // namespace tcsexam
