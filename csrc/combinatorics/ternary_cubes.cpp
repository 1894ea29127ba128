// The last three coordinates name one of the 27 places of a cube, and the others name the cube. The
// points of a cube are the bits of a word. A line lies in one cube, or in three that form a line
// themselves. For each place, a cube lists the places that complete a line with it and one of the
// cube's points. So three cubes are tested by a few vector operations, however many points they
// hold.
#include "combinatorics/ternary_cubes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr size_t kCubeDimension = 3;
constexpr size_t kMaxDimension = 10;
constexpr size_t kPlaces = 27;
constexpr size_t kLanes = 8;
constexpr size_t kVectors = 4;
constexpr uint64_t kStepsPerTriple = 3;

using Words = uint32_t __attribute__((vector_size(kLanes * sizeof(uint32_t)), may_alias));

// A word for each place.
struct alignas(sizeof(Words)) ByPlace {
  uint32_t words[kLanes * kVectors];

  Words& part(size_t index) { return reinterpret_cast<Words*>(words)[index]; }
  const Words& part(size_t index) const { return reinterpret_cast<const Words*>(words)[index]; }
};

constexpr size_t third_digit(size_t one, size_t other) {
  return 2 * (one + other) % 3;
}

constexpr auto kThirds = [] {
  std::array<std::array<uint8_t, kPlaces>, kPlaces> thirds{};
  for (size_t one = 0; one < kPlaces; ++one) {
    for (size_t other = 0; other < kPlaces; ++other) {
      for (const size_t unit : {1, 3, 9}) {
        thirds[one][other] += unit * third_digit(one / unit, other / unit);
      }
    }
  }
  return thirds;
}();

constexpr auto kThirdBits = [] {
  std::array<ByPlace, kPlaces> bits{};
  for (size_t one = 0; one < kPlaces; ++one) {
    for (size_t other = 0; other < kPlaces; ++other) {
      bits[one].words[other] = uint32_t{1} << kThirds[one][other];
    }
  }
  return bits;
}();

class Cubes {
 public:
  Cubes(size_t count, Meter& meter) : meter_(meter), points_(count), completions_(count) {}

  // False if the point forms a line within its cube.
  bool add(size_t cube, size_t place) {
    const uint32_t bit = uint32_t{1} << place;
    const bool is_free = (completions_[cube].words[place] & points_[cube] & ~bit) == 0;
    points_[cube] |= bit;
    for (size_t part = 0; part < kVectors; ++part) {
      completions_[cube].part(part) |= kThirdBits[place].part(part);
    }
    return is_free;
  }

  size_t num_points() const {
    size_t count = 0;
    for (const uint32_t points : points_) count += std::popcount(points);
    return count;
  }

  // Three cubes of a line agree in their first digits, and then all differ in one.
  bool has_line_across() const {
    for (size_t span = 1; span < points_.size(); span *= 3) {
      for (size_t first = 0; first < points_.size(); first += 3 * span) {
        meter_.spend(span * span * kStepsPerTriple);
        for (size_t one = 0; one < span; ++one) {
          if (has_line_from(first, one, span)) return true;
        }
      }
    }
    return false;
  }

 private:
  // Takes the cube `one` of the span from `first`, and all cubes of the next two spans.
  bool has_line_from(size_t first, size_t one, size_t span) const {
    const size_t run = std::min(span, kPlaces);
    const uint8_t* const low_thirds = kThirds[one % kPlaces].data();
    Words hits[kVectors] = {};
    for (size_t high = 0; high * kPlaces < span; ++high) {
      const ByPlace* const seconds = &completions_[first + span + high * kPlaces];
      const size_t high_third = kThirds[one / kPlaces][high];
      const uint32_t* const thirds = &points_[first + 2 * span + high_third * kPlaces];
      for (size_t low = 0; low < run; ++low) {
        for (size_t part = 0; part < kVectors; ++part) {
          hits[part] |= seconds[low].part(part) & thirds[low_thirds[low]];
        }
      }
    }
    Words at_points = {};
    Words bits = {1, 2, 4, 8, 16, 32, 64, 128};
    for (size_t part = 0; part < kVectors; ++part, bits <<= kLanes) {
      at_points |= hits[part] & ~reinterpret_cast<Words>((bits & points_[first + one]) == 0);
    }
    return any_bit(reinterpret_cast<BitLanes>(at_points));
  }

  Meter& meter_;
  std::vector<uint32_t> points_;
  std::vector<ByPlace> completions_;
};

}  // namespace

std::optional<size_t> size_of_dense_cap(const uint8_t* digits, size_t rows, size_t dimension,
                                        Meter& meter) {
  if (dimension < kCubeDimension || dimension > kMaxDimension) return std::nullopt;
  size_t num_cubes = 1;
  for (size_t axis = kCubeDimension; axis < dimension; ++axis) num_cubes *= 3;
  if (rows < num_cubes) return std::nullopt;
  meter.spend(rows * dimension);
  return with_best_kernel(meter, [&](auto) -> std::optional<size_t> {
    Cubes cubes(num_cubes, meter);
    for (const uint8_t* point = digits; point != digits + rows * dimension; point += dimension) {
      const uint8_t* const last = point + dimension - kCubeDimension;
      size_t cube = 0;
#pragma GCC unroll 1
      for (const uint8_t* digit = point; digit != last; ++digit) cube = 3 * cube + *digit;
      if (!cubes.add(cube, 9 * last[0] + 3 * last[1] + last[2])) return std::nullopt;
    }
    if (cubes.has_line_across()) return std::nullopt;
    return cubes.num_points();
  });
}

}  // namespace tcsexam
