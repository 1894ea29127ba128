// With M the largest squared length, a and b are too close just if 2 a.b - b.b > a.a - M. One
// instruction multiplies two 16-bit coordinates of eight points and adds them. A tile of four rows
// is compared with whole blocks of points, its own among them; each point is too close to itself,
// so the tile is clear just if it has exactly as many hits as rows.
#include "geometry/lattice.h"

#if TCSEXAM_HAS_AVX2
#include <immintrin.h>

#include <cmath>
#include <cstring>
#endif

namespace tcsexam {

#if TCSEXAM_HAS_AVX2
namespace {

constexpr size_t kLanes = 8;
constexpr size_t kBlock = 2 * kLanes;
constexpr size_t kTile = 4;
constexpr double kMaxSquaredLength = 1 << 26;  // Doubled coordinates fit 16 bits, and sums 30.
constexpr int32_t kPaddingLength = 1 << 30;    // A point so long is close to none.

struct Packed {
  size_t num_pairs;  // Of coordinates.
  std::vector<int32_t> doubled_rows;
  std::vector<int32_t> blocks;
  std::vector<int32_t> squared_lengths;
  int32_t longest = 0;
};

// False if a coordinate is no integer, or a point is too long.
TCSEXAM_AVX2 bool pack(const Points& points, Packed& packed) {
  const size_t num_pairs = packed.num_pairs = (points.dimension + 1) / 2;
  const size_t padded = (points.count + kBlock - 1) / kBlock * kBlock;
  packed.doubled_rows.resize(padded * num_pairs);
  packed.blocks.resize(padded * num_pairs);
  packed.squared_lengths.assign(padded, kPaddingLength);

  BigVector<int16_t> small(points.coordinates.size() + 1, 0);
  uint64_t inexact = 0;
  for (size_t index = 0; index < points.coordinates.size(); ++index) {
    const double coordinate = points.coordinates[index];
    const int32_t whole = _mm_cvttsd_si32(_mm_set_sd(coordinate));
    small[index] = static_cast<int16_t>(whole);
    inexact |= small[index] != coordinate;
  }
  if (inexact != 0) return false;
  for (size_t index = 0; index < points.count; ++index) {
    const int16_t* point = &small[index * points.dimension];
    int64_t squared_length = 0;
    for (size_t pair = 0; pair < num_pairs; ++pair) {
      const int64_t low = point[2 * pair];
      const int64_t high = 2 * pair + 1 < points.dimension ? point[2 * pair + 1] : 0;
      squared_length += low * low + high * high;
      packed.blocks[(index / kBlock * num_pairs + pair) * kBlock + index % kBlock] =
          static_cast<uint16_t>(low) | high << 16;
      packed.doubled_rows[index * num_pairs + pair] = static_cast<uint16_t>(2 * low) | high << 17;
    }
    if (squared_length > kMaxSquaredLength) return false;
    packed.squared_lengths[index] = squared_length;
    packed.longest = std::max<int32_t>(packed.longest, squared_length);
  }
  return packed.longest != 0;
}

TCSEXAM_AVX2 inline __m256i load(const int32_t* lanes) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(lanes));
}

TCSEXAM_AVX2 size_t count_hits(const Packed& packed, size_t tile) {
  const size_t num_pairs = packed.num_pairs;
  const int32_t* rows = &packed.doubled_rows[tile * num_pairs];
  __m256i negated_hits = _mm256_setzero_si256();
  for (size_t first = 0; first <= tile; first += kBlock) {
    const int32_t* block = &packed.blocks[first * num_pairs];
    __m256i sums[kTile][2];
    for (size_t row = 0; row < kTile; ++row) {
      sums[row][0] = sums[row][1] =
          _mm256_set1_epi32(packed.longest - packed.squared_lengths[tile + row]);
    }
    for (size_t pair = 0; pair < num_pairs; ++pair) {
      const __m256i left = load(block + pair * kBlock);
      const __m256i right = load(block + pair * kBlock + kLanes);
      for (size_t row = 0; row < kTile; ++row) {
        const __m256i factors = _mm256_set1_epi32(rows[row * num_pairs + pair]);
        sums[row][0] = _mm256_add_epi32(sums[row][0], _mm256_madd_epi16(left, factors));
        sums[row][1] = _mm256_add_epi32(sums[row][1], _mm256_madd_epi16(right, factors));
      }
    }
    for (size_t half = 0; half < 2; ++half) {
      const __m256i lengths = load(&packed.squared_lengths[first + half * kLanes]);
      for (size_t row = 0; row < kTile; ++row) {
        negated_hits = _mm256_add_epi32(negated_hits, _mm256_cmpgt_epi32(sums[row][half], lengths));
      }
    }
  }
  int32_t lanes[kLanes];
  std::memcpy(lanes, &negated_hits, sizeof lanes);
  size_t hits = 0;
  for (const int32_t lane : lanes) hits += -lane;
  return hits;
}

}  // namespace

size_t rows_kept_apart(const Points& points, Meter& meter) {
  constexpr size_t kUnpolledRows = 4096;
  // The screen counts no steps, so it runs only where the scan in doubles could not exhaust them.
  const double scan_steps = 1.0 * points.count * points.count * (points.dimension + 2) / 16;
  Packed packed;
  if (!meter.avx2() || !meter.can_afford(scan_steps) || !pack(points, packed)) return 0;
  for (size_t tile = 0; tile < points.count; tile += kTile) {
    if (count_hits(packed, tile) != std::min(kTile, points.count - tile)) return tile;
    if (tile * points.dimension > kUnpolledRows * kBlock) meter.poll();
  }
  return points.count;
}
#else
size_t rows_kept_apart(const Points&, Meter&) {
  return 0;
}
#endif

}  // namespace tcsexam
