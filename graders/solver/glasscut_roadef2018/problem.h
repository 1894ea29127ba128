// An instance of glass cutting: the items to cut, the plates' defects, and the machine's limits.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/text.h"

namespace tcsexam::glasscut {

// No length, count or id is larger, so that the sum of two fits into 32 bits.
constexpr int32_t kMaxNumber = 1'000'000'000;

struct Interval {
  int32_t end() const { return start + length; }
  bool operator==(const Interval&) const = default;

  int32_t start;
  int32_t length;
};

struct Rectangle {
  Interval x;
  Interval y;
};

struct Limits {
  int32_t num_plates;
  int32_t plate_width;
  int32_t plate_height;
  int32_t least_first_cut;
  int32_t most_first_cut;
  int32_t least_second_cut;
  int32_t least_waste;
};

struct Item {
  int32_t id;
  int32_t length;
  int32_t width;
  std::optional<int32_t> previous_id;  // In its stack.
};

struct Defect {
  int32_t plate;
  Rectangle area;  // The part that lies on the plate.
};

struct Problem {
  Problem(const Text& batch_file, const Text& defects_file, const Text& limits_file);

  // The position in `items`.
  std::optional<size_t> find_item(int32_t id) const;
  std::span<const Defect> defects_of(int32_t plate) const;

  Limits limits;
  std::vector<Item> items;      // By id.
  std::vector<Defect> defects;  // By plate.
};

}  // namespace tcsexam::glasscut
