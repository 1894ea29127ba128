// Strings and matrices of bits. Bit i of a row is bit i % 64 of its word i / 64.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "witness/meter.h"

namespace tcsexam {

constexpr size_t kWordBits = 64;

constexpr size_t words_for(size_t num_bits) {
  return (num_bits + kWordBits - 1) / kWordBits;
}
constexpr uint64_t low_bits(size_t count) {
  return count >= kWordBits ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

// The 64 bits from `position` on. The word after the one that holds `position` must exist.
inline uint64_t bits_at(const uint64_t* words, size_t position) {
  const uint64_t* pair = words + position / kWordBits;
  const size_t shift = position % kWordBits;
  return pair[0] >> shift | pair[1] << 1 << (kWordBits - 1 - shift);
}

template <typename Visit>
void for_each_bit(const uint64_t* words, size_t num_words, Visit visit) {
  for (size_t index = 0; index < num_words; ++index) {
    for (uint64_t word = words[index]; word != 0; word &= word - 1) {
      visit(index * kWordBits + std::countr_zero(word));
    }
  }
}

// Bit number `plane` of each byte, followed by at least one word of zeros.
std::vector<uint64_t> pack_bits(const uint8_t* bytes, size_t count, int plane, const Meter& meter);

// The low bits of a word as zeros and ones, bit 0 first.
std::string spell_bits(uint64_t word, size_t count);

// The bits past the last column are zero.
struct BitMatrix {
  size_t rows = 0;
  size_t columns = 0;
  size_t stride = 0;
  std::vector<uint64_t> words;

  BitMatrix() = default;
  BitMatrix(size_t num_rows, size_t num_columns)
      : rows(num_rows), columns(num_columns), stride(words_for(columns)), words(rows * stride) {}

  uint64_t* row(size_t index) { return words.data() + index * stride; }
  const uint64_t* row(size_t index) const { return words.data() + index * stride; }
  bool test(size_t index, size_t column) const {
    return row(index)[column / kWordBits] >> column % kWordBits & 1;
  }
  void clear(size_t index, size_t column) {
    row(index)[column / kWordBits] &= ~(uint64_t{1} << column % kWordBits);
  }
};

// Bit number `plane` of each byte of a table that lies row by row.
BitMatrix pack_rows(const uint8_t* bytes, size_t rows, size_t columns, int plane,
                    const Meter& meter);

BitMatrix transposed(const BitMatrix& matrix, const Meter& meter);

size_t count_bits(const std::vector<uint64_t>& words, const Meter& meter);

}  // namespace tcsexam
