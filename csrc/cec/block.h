// The values of one signal on 256 input patterns, one pattern to a column.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>

#include "circuit/word_table.h"

namespace tcsexam::cec {

struct alignas(16) Block {
  static constexpr uint32_t kWords = 4;
  static constexpr uint32_t kColumns = 64 * kWords;

  std::array<uint64_t, kWords> words;

  static Block filled(bool value) {
    Block block;
    block.words.fill(uint64_t{0} - value);
    return block;
  }

  // The truth table of one of eight variables.
  static Block of_variable(uint32_t variable) {
    Block block;
    for (uint32_t word = 0; word < kWords; ++word) {
      block.words[word] = variable < kNumWordInputs
                              ? kWordInputs[variable]
                              : constant_table(word >> (variable - kNumWordInputs) & 1);
    }
    return block;
  }

  bool at(uint32_t column) const { return words[column / 64] >> (column % 64) & 1; }
  void set(uint32_t column, bool value) {
    words[column / 64] ^= uint64_t{at(column) != value} << (column % 64);
  }

  bool any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }
  // The first column that is set, or kColumns.
  uint32_t first() const {
    for (uint32_t word = 0; word < kWords; ++word) {
      if (words[word] != 0) return 64 * word + std::countr_zero(words[word]);
    }
    return kColumns;
  }

  template <typename Operation>
  Block combined(const Block& other, Operation operation) const {
    Block result;
#pragma GCC unroll 4
    for (uint32_t word = 0; word < kWords; ++word) {
      result.words[word] = operation(words[word], other.words[word]);
    }
    return result;
  }
  Block operator&(const Block& other) const { return combined(other, std::bit_and()); }
  Block operator|(const Block& other) const { return combined(other, std::bit_or()); }
  Block operator^(const Block& other) const { return combined(other, std::bit_xor()); }
  Block operator~() const { return negated_if(true); }
  Block negated_if(bool negated) const { return *this ^ filled(negated); }

  uint64_t hash() const {
    return mix(words[0] ^ 0xA0761D6478BD642F, words[1] ^ 0xE7037ED1A0B428DB) +
           mix(words[2] ^ 0x8EBC6AF09C88C6E3, words[3] ^ 0x589965CC75374CC3);
  }

  // Folds the full product, so that every bit of either factor reaches all of the result.
  static uint64_t mix(uint64_t left, uint64_t right) {
    const __uint128_t product = __uint128_t{left} * right;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }
};

}  // namespace tcsexam::cec
