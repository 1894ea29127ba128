// In each coordinate the three points of a line either agree or all differ. So split the points
// into three layers by one coordinate: a line lies within a layer, or has one point in each. The
// second kind is found by completing every pair from the two smallest layers, and the first by
// splitting again. That meets each line once, and tries about a third of all pairs.
#include "combinatorics/ternary.h"

#include <array>
#include <span>
#include <unordered_set>
#include <utility>

#include "base/big_vector.h"
#include "combinatorics/bits.h"
#include "combinatorics/ternary_cubes.h"

namespace tcsexam {
namespace {

constexpr size_t kMaxTabledDimension = 9;
constexpr size_t kLargestUnsplit = 12;

// The places that hold 1, and above them those that hold 2; the same with the halves swapped, which
// is the negated point; and the places that hold 0, in both halves.
struct Point {
  uint64_t key;
  uint64_t negated;
  uint64_t zeros;
};

uint64_t third_point(const Point& one, const Point& other) {
  return (one.key & other.key) | (one.zeros & other.negated) | (one.negated & other.zeros);
}

struct KeyTable {
  static constexpr uint64_t kLookUpSteps = 1;
  std::vector<uint8_t> present;

  explicit KeyTable(size_t dimension) : present(size_t{1} << 2 * dimension) {}
  bool insert(uint64_t key) { return !std::exchange(present[key], 1); }
  size_t count(uint64_t key) const { return present[key]; }
};

// A hash set, behind a filter that answers most look-ups for absent keys.
struct KeySet {
  static constexpr uint64_t kLookUpSteps = 2;
  static constexpr int kFilterBits = 22;
  std::vector<bool> filter = std::vector<bool>(size_t{1} << kFilterBits);
  std::unordered_set<uint64_t> keys;

  explicit KeySet(size_t) {}
  static size_t slot(uint64_t key) { return key * 0x9e3779b97f4a7c15 >> (kWordBits - kFilterBits); }
  bool insert(uint64_t key) {
    filter[slot(key)] = true;
    return keys.insert(key).second;
  }
  size_t count(uint64_t key) const { return filter[slot(key)] && keys.contains(key); }
};

template <typename Members>
class LineSearch {
 public:
  LineSearch(const BitMatrix& ones, const BitMatrix& twos, Violations& found, Meter& meter)
      : ones_(ones), twos_(twos), members_(ones.columns), found_(found), meter_(meter) {}

  size_t run() {
    BigVector<Point> points(ones_.rows);
    size_t count = 0;
    for (size_t row = 0; row < ones_.rows; ++row) {
      points[count] = point_of(row);
      count += members_.insert(points[count].key);
    }
    BigVector<Point> spare(count);
    search({points.data(), count}, spare.data(), 0);
    return count;
  }

 private:
  Point point_of(size_t row) const {
    const size_t half = ones_.columns;
    const uint64_t ones = ones_.words[row];
    const uint64_t twos = twos_.words[row];
    const uint64_t zeros = low_bits(half) & ~(ones | twos);
    return {ones | twos << half, twos | ones << half, zeros | zeros << half};
  }

  size_t digit(const Point& point, size_t place) const {
    return (point.key >> place & 1) + 2 * (point.negated >> place & 1);
  }

  size_t count_completions(const Point& one, std::span<const Point> others) const {
    size_t count = 0;
    for (const Point& other : others) count += members_.count(third_point(one, other));
    return count;
  }

  void name_culprit(const Point& one, std::span<const Point> others) {
    const Point& other = *std::find_if(others.begin(), others.end(), [&](const Point& each) {
      return members_.count(third_point(one, each));
    });
    for (const uint64_t key : {one.key, other.key, third_point(one, other)}) {
      size_t row = 0;
      while (point_of(row).key != key) ++row;
      found_.culprit.push_back(row);
    }
    std::sort(found_.culprit.begin(), found_.culprit.end());
  }

  // The points agree in all places before `place`, so their lines stay among them.
  void search(std::span<Point> points, Point* spare, size_t place) {
    if (found_.full()) return;
    if (points.size() <= kLargestUnsplit && is_free_of_lines(points)) return;
    std::array<size_t, 3> sizes{};
    for (const Point& point : points) {
      sizes[1] += point.key >> place & 1;
      sizes[2] += point.negated >> place & 1;
    }
    sizes[0] = points.size() - sizes[1] - sizes[2];
    std::array<Point*, 3> next = {spare, spare + sizes[0], spare + sizes[0] + sizes[1]};
    std::array<std::span<Point>, 3> layers;
    for (size_t layer = 0; layer < 3; ++layer) layers[layer] = {next[layer], sizes[layer]};
    for (const Point& point : points) *next[digit(point, place)]++ = point;

    const size_t largest = std::max_element(sizes.begin(), sizes.end()) - sizes.begin();
    search_across(layers[(largest + 1) % 3], layers[(largest + 2) % 3]);
    for (const std::span<Point> layer : layers) {
      search(layer, points.data() + (layer.data() - spare), place + 1);
    }
  }

  bool is_free_of_lines(std::span<const Point> points) const {
    size_t count = 0;
    for (size_t later = 1; later + 1 < points.size(); ++later) {
      count += count_completions(points[later], points.first(later));
    }
    return count == 0;
  }

  void search_across(std::span<const Point> few, std::span<const Point> many) {
    if (few.size() > many.size()) std::swap(few, many);
    for (const Point& point : few) {
      meter_.spend(many.size() * Members::kLookUpSteps);
      if (const size_t count = count_completions(point, many)) {
        if (found_.count == 0) name_culprit(point, many);
        if (found_.add_unnamed(count)) return;
      }
    }
  }

  const BitMatrix& ones_;
  const BitMatrix& twos_;
  Members members_;
  Violations& found_;
  Meter& meter_;
};

}  // namespace

size_t find_lines(const uint8_t* digits, size_t rows, size_t dimension, Violations& found,
                  Meter& meter) {
  if (const auto size = size_of_dense_cap(digits, rows, dimension, meter)) return *size;
  const BitMatrix ones = pack_rows(digits, rows, dimension, 0, meter);
  const BitMatrix twos = pack_rows(digits, rows, dimension, 1, meter);
  if (dimension <= kMaxTabledDimension) return LineSearch<KeyTable>(ones, twos, found, meter).run();
  return LineSearch<KeySet>(ones, twos, found, meter).run();
}

}  // namespace tcsexam
