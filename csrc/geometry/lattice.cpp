// With M the largest squared length, a and b are too close just if 2 a.b - b.b > a.a - M. One
// instruction multiplies two coordinates of many points and adds them: bytes into 16 bits where the
// points are short enough, and else 16 bits into 32. A tile of four rows is compared with whole
// blocks of points, its own among them. Each point is too close to itself, so the tile is clear
// just if it has exactly as many hits as rows.
#include "geometry/lattice.h"

#if TCSEXAM_HAS_AVX2
#include <immintrin.h>

#include <bit>
#endif

namespace tcsexam {

#if TCSEXAM_HAS_AVX2
namespace {

constexpr size_t kTile = 4;
constexpr size_t kUnpolledProducts = size_t{1} << 16;

// The instruction takes the rows' bytes as unsigned, so they are raised by kOffset, and each
// block's starting sums make up for it. Sums may wrap on the way, but end between -3 M and M.
struct InBytes {
  using Coordinate = int8_t;
  using Sum = int16_t;
  static constexpr int32_t kOffset = 128;
  static constexpr int64_t kMaxSquaredLength = 63 * 63;

  TCSEXAM_AVX2 static __m256i spread(Sum sum) { return _mm256_set1_epi16(sum); }
  TCSEXAM_AVX2 static __m256i above(__m256i a, __m256i b) { return _mm256_cmpgt_epi16(a, b); }
  TCSEXAM_AVX2 static __m256i add_products(__m256i sums, __m256i row, __m256i block) {
    return _mm256_add_epi16(sums, _mm256_maddubs_epi16(row, block));
  }
};

struct InHalves {
  using Coordinate = int16_t;
  using Sum = int32_t;
  static constexpr int32_t kOffset = 0;
  static constexpr int64_t kMaxSquaredLength = 1 << 26;

  TCSEXAM_AVX2 static __m256i spread(Sum sum) { return _mm256_set1_epi32(sum); }
  TCSEXAM_AVX2 static __m256i above(__m256i a, __m256i b) { return _mm256_cmpgt_epi32(a, b); }
  TCSEXAM_AVX2 static __m256i add_products(__m256i sums, __m256i row, __m256i block) {
    return _mm256_add_epi32(sums, _mm256_madd_epi16(row, block));
  }
};

struct Lattice {
  size_t count;
  size_t dimension;
  BigVector<int16_t> coordinates;
  BigVector<int64_t> squared_lengths;
  int64_t longest = 0;
};

// False if a coordinate is no integer of 16 bits.
TCSEXAM_AVX2 bool round_exactly(const Points& points, Lattice& lattice) {
  const size_t size = points.coordinates.size();
  const double* source = points.coordinates.data();
  int16_t* const target = lattice.coordinates.data();
  int inexact = 0;
  size_t index = 0;
  for (; index + 4 <= size; index += 4) {
    const __m256d reals = _mm256_loadu_pd(source + index);
    const __m128i halves = _mm_packs_epi32(_mm256_cvttpd_epi32(reals), _mm_setzero_si128());
    const __m256d kept = _mm256_cvtepi32_pd(_mm_cvtepi16_epi32(halves));
    inexact |= _mm256_movemask_pd(_mm256_cmp_pd(reals, kept, _CMP_NEQ_UQ));
    _mm_storeu_si64(target + index, halves);
  }
  for (; index < size; ++index) {
    target[index] = static_cast<int16_t>(_mm_cvttsd_si32(_mm_set_sd(source[index])));
    inexact |= target[index] != source[index];
  }
  for (size_t row = 0; row < points.count && inexact == 0; ++row) {
    int64_t sum = 0;
    for (index = row * points.dimension; index < (row + 1) * points.dimension; ++index) {
      sum += int32_t{target[index]} * target[index];
    }
    lattice.longest = std::max(lattice.longest, lattice.squared_lengths[row] = sum);
  }
  return inexact == 0;
}

template <typename Width>
class Screen {
 public:
  // The padding is zero vectors, whose starting sums and limits let them hit nothing.
  explicit Screen(const Lattice& lattice)
      : count_(lattice.count),
        num_pairs_((lattice.dimension + 1) / 2),
        starts_((count_ + kBlock - 1) / kBlock * kBlock, -lattice.longest),
        limits_(starts_.size()),
        rows_(starts_.size() * num_pairs_, both(Width::kOffset, Width::kOffset)),
        blocks_(rows_.size()) {
    const size_t dimension = lattice.dimension;
    for (size_t index = 0; index < count_; ++index) {
      const int16_t* point = &lattice.coordinates[index * dimension];
      Sum* row = &rows_[index * num_pairs_];
      Sum* lane = &blocks_[index / kBlock * num_pairs_ * kBlock + index % kBlock];
      int64_t total = 0;
#pragma GCC unroll 1
      for (size_t axis = 0; axis < dimension; axis += 2, lane += kBlock) {
        const int32_t low = point[axis];
        const int32_t high = axis + 1 < dimension ? point[axis + 1] : 0;
        total += low + high;
        *lane = both(low, high);
        *row++ = both(2 * low + Width::kOffset, 2 * high + Width::kOffset);
      }
      starts_[index] = -lattice.squared_lengths[index] - Width::kOffset * total;
      limits_[index] = lattice.squared_lengths[index] - lattice.longest;
    }
  }

  size_t clear_rows(const Meter& meter) const {
    for (size_t tile = 0; tile < count_; tile += kTile) {
      if (count_hits(tile) != std::min(kTile, count_ - tile)) return tile;
      if (tile * num_pairs_ > kUnpolledProducts) meter.poll();
    }
    return count_;
  }

 private:
  using Sum = Width::Sum;
  static constexpr size_t kLanes = sizeof(__m256i) / sizeof(Sum);
  static constexpr size_t kBlock = 2 * kLanes;

  static Sum both(int32_t low, int32_t high) {
    using Unsigned = std::make_unsigned_t<typename Width::Coordinate>;
    return static_cast<Unsigned>(low) | high << 8 * sizeof(Unsigned);
  }
  TCSEXAM_AVX2 static __m256i load(const Sum* lanes) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(lanes));
  }

  TCSEXAM_AVX2 size_t count_hits(size_t tile) const {
    const Sum* rows = &rows_[tile * num_pairs_];
    size_t hit_bytes = 0;
    for (size_t first = 0; first <= tile; first += kBlock) {
      const Sum* block = &blocks_[first * num_pairs_];
      __m256i left[kTile];
      __m256i right[kTile];
      for (size_t row = 0; row < kTile; ++row) {
        left[row] = load(&starts_[first]);
        right[row] = load(&starts_[first + kLanes]);
      }
      size_t pair = 0;
      do {
        for (size_t row = 0; row < kTile; ++row) {
          const __m256i factors = Width::spread(rows[row * num_pairs_ + pair]);
          left[row] = Width::add_products(left[row], factors, load(block + pair * kBlock));
          right[row] =
              Width::add_products(right[row], factors, load(block + pair * kBlock + kLanes));
        }
      } while (++pair < num_pairs_);
      for (size_t row = 0; row < kTile; ++row) {
        const __m256i limit = Width::spread(limits_[tile + row]);
        const __m256i hits =
            _mm256_packs_epi16(Width::above(left[row], limit), Width::above(right[row], limit));
        hit_bytes += std::popcount<uint32_t>(_mm256_movemask_epi8(hits));
      }
    }
    return hit_bytes / (sizeof(Sum) / 2);
  }

  size_t count_;
  size_t num_pairs_;  // Of coordinates.
  std::vector<Sum> starts_;
  std::vector<Sum> limits_;
  std::vector<Sum> rows_;
  std::vector<Sum> blocks_;
};

}  // namespace

size_t rows_kept_apart(const Points& points, Meter& meter) {
  // The screen counts no steps, so it runs only where the scan in doubles could not exhaust them.
  const double scan_steps = 1.0 * points.count * points.count * (points.dimension + 2) / 16;
  if (!meter.avx2() || !meter.can_afford(scan_steps)) return 0;
  Lattice lattice{points.count, points.dimension, BigVector<int16_t>(points.coordinates.size()),
                  BigVector<int64_t>(points.count)};
  if (!round_exactly(points, lattice) || lattice.longest == 0) return 0;
  if (lattice.longest <= InBytes::kMaxSquaredLength)
    return Screen<InBytes>(lattice).clear_rows(meter);
  if (lattice.longest > InHalves::kMaxSquaredLength) return 0;
  return Screen<InHalves>(lattice).clear_rows(meter);
}
#else
size_t rows_kept_apart(const Points&, Meter&) {
  return 0;
}
#endif

}  // namespace tcsexam
