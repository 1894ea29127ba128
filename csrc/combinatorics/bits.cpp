#include "combinatorics/bits.h"

#include "witness/kernels.h"

#if TCSEXAM_HAS_AVX2
#include <immintrin.h>
#endif

namespace tcsexam {
namespace {

// The multiplication moves the low bit of each byte into the top byte, and no carries meet.
uint64_t pack_word(const uint8_t* bytes, int plane, PortableTag) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  constexpr uint64_t kGather = 0x0102040810204080;
  uint64_t word = 0;
  for (size_t shift = 0; shift < kWordBits; shift += 8) {
    uint64_t eight;
    std::memcpy(&eight, bytes + shift, sizeof eight);
    word |= ((eight >> plane & kEachByte) * kGather >> 56) << shift;
  }
  return word;
}

#if TCSEXAM_HAS_AVX2
TCSEXAM_AVX2 inline uint64_t pack_word(const uint8_t* bytes, int plane, Avx2Tag) {
  const auto* halves = reinterpret_cast<const __m256i*>(bytes);
  const uint32_t low =
      _mm256_movemask_epi8(_mm256_slli_epi16(_mm256_loadu_si256(halves), 7 - plane));
  const uint32_t high =
      _mm256_movemask_epi8(_mm256_slli_epi16(_mm256_loadu_si256(halves + 1), 7 - plane));
  return uint64_t{high} << 32 | low;
}
#endif

// Swaps the off-diagonal quarters of every square of side 2 * kHalf, and goes on with smaller ones.
template <size_t kHalf = kWordBits / 2>
void transpose_block(uint64_t* block) {
  constexpr uint64_t kLeft = ~uint64_t{0} / ((uint64_t{1} << kHalf) + 1);
  for (size_t start = 0; start < kWordBits; start += 2 * kHalf) {
#pragma GCC unroll 1
    for (size_t upper = start; upper < start + kHalf; ++upper) {
      const uint64_t difference = (block[upper] >> kHalf ^ block[upper + kHalf]) & kLeft;
      block[upper] ^= difference << kHalf;
      block[upper + kHalf] ^= difference;
    }
  }
  if constexpr (kHalf > 1) transpose_block<kHalf / 2>(block);
}

}  // namespace

std::vector<uint64_t> pack_bits(const uint8_t* bytes, size_t count, int plane, const Meter& meter) {
  const size_t whole_words = count / kWordBits;
  std::vector<uint64_t> words(whole_words + 2);
  uint8_t tail[kWordBits] = {};
  std::copy_n(bytes + whole_words * kWordBits, count % kWordBits, tail);
  with_best_kernel(meter, [=, &tail, target = words.data()](auto tag) {
    for (size_t index = 0; index < whole_words; ++index) {
      target[index] = pack_word(bytes + index * kWordBits, plane, tag);
    }
    target[whole_words] = pack_word(tail, plane, tag);
  });
  return words;
}

std::string spell_bits(uint64_t word, size_t count) {
  std::string text(count, '0');
  for (size_t position = 0; position < count; ++position) text[position] += word >> position & 1;
  return text;
}

BitMatrix pack_rows(const uint8_t* bytes, size_t rows, size_t columns, int plane,
                    const Meter& meter) {
  const std::vector<uint64_t> flat = pack_bits(bytes, rows * columns, plane, meter);
  BitMatrix matrix(rows, columns);
  const size_t stride = matrix.stride;
  with_best_kernel(meter, [=, source = flat.data(), target = matrix.words.data()](auto) {
    for (size_t word = 0; word < stride; ++word) {
      const uint64_t mask = low_bits(columns - word * kWordBits);
      for (size_t row = 0; row < rows; ++row) {
        target[row * stride + word] = bits_at(source, row * columns + word * kWordBits) & mask;
      }
    }
  });
  return matrix;
}

BitMatrix transposed(const BitMatrix& matrix, const Meter& meter) {
  BitMatrix result(matrix.columns, matrix.rows);
  with_best_kernel(meter, [&](auto) {
    for (size_t down = 0; down < result.stride; ++down) {
      for (size_t across = 0; across < matrix.stride; ++across) {
        const size_t height = std::min(kWordBits, matrix.rows - down * kWordBits);
        const size_t width = std::min(kWordBits, matrix.columns - across * kWordBits);
        uint64_t block[kWordBits] = {};
        const uint64_t* source = matrix.row(down * kWordBits) + across;
        for (size_t row = 0; row < height; ++row) block[row] = source[row * matrix.stride];
        transpose_block(block);
        uint64_t* target = result.row(across * kWordBits) + down;
        const size_t stride = result.stride;
        for (size_t row = 0; row < width; ++row) target[row * stride] = block[row];
      }
    }
  });
  return result;
}

size_t count_bits(const std::vector<uint64_t>& words, const Meter& meter) {
  return with_best_kernel(meter, [&](auto) {
    size_t count = 0;
    for (const uint64_t word : words) count += std::popcount(word);
    return count;
  });
}

}  // namespace tcsexam
