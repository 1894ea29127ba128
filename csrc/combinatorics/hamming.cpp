#include "combinatorics/hamming.h"

#include <array>

#include "witness/kernels.h"

#if TCSEXAM_HAS_AVX2
#include <immintrin.h>
#endif

namespace tcsexam {
namespace {

constexpr size_t kWordIndexBits = 6;
constexpr size_t kMaxCoveredLength = 40;
constexpr uint64_t kMaxCoverBytes = uint64_t{1} << 28;

#if TCSEXAM_HAS_AVX2
constexpr size_t kLanes = 32;
constexpr size_t kNibbles = 16;
constexpr size_t kUnpolledRows = 4096;

// Row a has the distance from a to each nibble, once for either half of a vector.
alignas(kLanes) constexpr auto kNibbleDistances = [] {
  std::array<std::array<uint8_t, kLanes>, kNibbles> table{};
  for (size_t nibble = 0; nibble < kNibbles; ++nibble) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      table[nibble][lane] = std::popcount(nibble ^ (lane % kNibbles));
    }
  }
  return table;
}();

// A window into this keeps a vector's first lanes, and raises the others to the largest byte.
constexpr auto kLaneBlinds = [] {
  std::array<uint8_t, 2 * kLanes> blinds{};
  std::fill(blinds.begin() + kLanes, blinds.end(), UINT8_MAX);
  return blinds;
}();

TCSEXAM_AVX2 inline __m256i load(const uint8_t* bytes) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
}

// The least distance, or any distance below `wanted`. The nibbles of 32 words lie in a vector for
// each place, and one table look-up compares a nibble with all of them.
template <size_t kPlaces>
TCSEXAM_AVX2 size_t least_distance_avx2(const BitMatrix& words, size_t wanted, Meter& meter) {
  uint8_t least = UINT8_MAX;
  for (size_t first = 0; first + 1 < words.rows && least >= wanted; first += kLanes) {
    const size_t width = std::min(kLanes, words.rows - first);
    uint8_t nibbles[kPlaces][kLanes] = {};
    for (size_t lane = 0; lane < width; ++lane) {
      for (size_t place = 0; place < kPlaces; ++place) {
        nibbles[place][lane] = words.words[first + lane] >> 4 * place & (kNibbles - 1);
      }
    }
    __m256i columns[kPlaces];
    for (size_t place = 0; place < kPlaces; ++place) columns[place] = load(nibbles[place]);
    __m256i nearest = _mm256_set1_epi8(-1);
    for (size_t row = first + 1; row < words.rows; ++row) {
      __m256i sum = load(&kLaneBlinds[kLanes - std::min(kLanes, row - first)]);
      for (size_t place = 0; place < kPlaces; ++place) {
        const auto& distances = kNibbleDistances[words.words[row] >> 4 * place & (kNibbles - 1)];
        sum = _mm256_adds_epu8(sum, _mm256_shuffle_epi8(load(distances.data()), columns[place]));
      }
      nearest = _mm256_min_epu8(nearest, sum);
    }
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(nibbles[0]), nearest);
    for (const uint8_t distance : nibbles[0]) least = std::min(least, distance);
    if (words.rows > kUnpolledRows) meter.poll();
  }
  return least;
}
#endif

// The least distance if a vector kernel shows that it is at least `wanted`, and else 0.
size_t screen([[maybe_unused]] const BitMatrix& words, [[maybe_unused]] size_t wanted,
              [[maybe_unused]] Meter& meter) {
#if TCSEXAM_HAS_AVX2
  if (meter.avx2() && words.stride == 1 && words.rows > 1) {
    const size_t least = words.columns <= 24   ? least_distance_avx2<6>(words, wanted, meter)
                         : words.columns <= 32 ? least_distance_avx2<8>(words, wanted, meter)
                                               : least_distance_avx2<16>(words, wanted, meter);
    if (least >= wanted) return least;
  }
#endif
  return 0;
}

size_t nearest_distance(const BitMatrix& words, const std::vector<uint32_t>& rows, size_t other) {
  size_t nearest = SIZE_MAX;
  if (words.stride == 1) {
    for (const uint32_t row : rows) {
      nearest = std::min<size_t>(nearest, std::popcount(words.words[row] ^ words.words[other]));
    }
    return nearest;
  }
  for (const uint32_t row : rows) nearest = std::min(nearest, hamming_distance(words, row, other));
  return nearest;
}

// Bit w of `covered` stands for the word w. Flipping one of the low six places moves bits within a
// machine word, and flipping another moves whole machine words.
void widen_by_one(const std::vector<uint64_t>& covered, std::vector<uint64_t>& wider, size_t length,
                  Meter& meter) {
  const uint64_t valid = low_bits(size_t{1} << length);
  with_best_kernel(meter, [&](auto) {
    const uint64_t* __restrict source = covered.data();
    uint64_t* __restrict target = wider.data();
    const size_t count = covered.size();
    for (size_t index = 0; index < count; ++index) {
      uint64_t word = source[index];
      for (size_t shift = 1; shift < kWordBits; shift *= 2) {
        const uint64_t lower = ~uint64_t{0} / ((uint64_t{1} << shift) + 1);
        word |= (source[index] & lower) << shift | (source[index] >> shift & lower);
      }
      target[index] = word & valid;
    }
    for (size_t step = 1; step < count; step *= 2) {
      meter.spend(count);
      for (size_t index = 0; index < count; ++index) target[index] |= source[index ^ step];
    }
  });
}

}  // namespace

BitMatrix read_words(const Table& table, size_t length, const Meter& meter) {
  if (table.size() == 0) reject("found no words");
  if (table.columns == 1 && 1 < length && length < kWordBits) {
    const BigVector<int64_t> packed = integer_entries(table, low_bits(length), "a word");
    BitMatrix words(table.rows, length);
    std::copy(packed.begin(), packed.end(), words.words.begin());
    return words;
  }
  SmallEntries entries;
  entries.read(table, 1, meter);
  if (length != 0 && table.columns != length) {
    reject("found words of ", table.columns, " bits, but wanted ", length);
  }
  return pack_rows(entries.data(), table.rows, table.columns, 0, meter);
}

size_t hamming_distance(const BitMatrix& words, size_t one, size_t other) {
  size_t distance = 0;
  for (size_t word = 0; word < words.stride; ++word) {
    distance += std::popcount(words.row(one)[word] ^ words.row(other)[word]);
  }
  return distance;
}

CodeSize find_close_words(const BitMatrix& words, size_t distance, bool merge_repeats,
                          Violations& found, Meter& meter) {
  // The screen counts no steps, so it runs only where the plain loop could not exhaust them.
  const bool affordable = meter.can_afford(0.5 * words.rows * words.rows * words.stride);
  if (const size_t least = affordable ? screen(words, distance, meter) : 0) {
    return {words.rows, least};
  }
  std::vector<uint32_t> rows;
  rows.reserve(words.rows);
  size_t least = SIZE_MAX;
  with_best_kernel(meter, [&](auto) {
    for (uint32_t later = 0; later < words.rows; ++later) {
      meter.spend(rows.size() * words.stride);
      const size_t nearest = nearest_distance(words, rows, later);
      if (nearest == 0 && merge_repeats) continue;
      least = std::min(least, nearest);
      for (size_t index = 0; nearest < distance && index < rows.size(); ++index) {
        const bool close = hamming_distance(words, rows[index], later) < distance;
        if (close && found.add(rows[index], later)) return;
      }
      rows.push_back(later);
    }
  });
  return {rows.size(), rows.size() > 1 ? least : 0};
}

size_t find_uncovered_words(const BitMatrix& words, size_t radius, Violations& found,
                            Meter& meter) {
  const size_t length = words.columns;
  if (length > kMaxCoveredLength) {
    throw Undecided(concat("the words are longer than the limit of ", kMaxCoveredLength, " bits"));
  }
  const size_t space = size_t{1} << length;
  radius = std::min(radius, length);
  meter.require_room(space / 8, kMaxCoverBytes, "bytes of table");
  meter.afford(1.0 * radius * words_for(space) * (length - std::min(length, kWordIndexBits)));
  std::vector<uint64_t> covered(words_for(space));
  for (const uint64_t word : words.words) {
    covered[word / kWordBits] |= uint64_t{1} << word % kWordBits;
  }
  const size_t num_distinct = count_bits(covered, meter);
  std::vector<uint64_t> wider(covered.size());
  for (size_t step = 0; step < radius; ++step) {
    widen_by_one(covered, wider, length, meter);
    covered.swap(wider);
  }
  if (const size_t missing = space - count_bits(covered, meter)) {
    size_t index = 0;
    while (~covered[index] == 0) ++index;
    found.add(index * kWordBits + std::countr_one(covered[index]));
    found.add_unnamed(missing - 1);
  }
  return num_distinct;
}

}  // namespace tcsexam
