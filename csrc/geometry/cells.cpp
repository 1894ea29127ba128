#include "geometry/cells.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tcsexam {
namespace {

constexpr double kSlack = 1 + 0x1p-20;  // Far above the rounding of a place among the cells.

std::pair<double, double> range_of(const Points& points) {
  const auto [least, most] = std::ranges::minmax(points.coordinates);
  return {least, most - least};
}

}  // namespace

Cells::Cells(const Points& points, double limit) : members_(points.count) {
  const auto [least, extent] = range_of(points);
  const double width =
      kSlack * std::max({std::sqrt(limit), extent / std::sqrt(points.count), 0x1p-500});
  const double cells_a_unit = 1 / width;
  side_ = static_cast<size_t>(extent * cells_a_unit) + 3;
  const auto cell_of = [&](const double* point) {
    return static_cast<size_t>((point[0] - least) * cells_a_unit) * side_ +
           static_cast<size_t>((point[1] - least) * cells_a_unit) + 1;
  };
  starts_.assign(side_ * side_ + 2, 0);
  for (size_t index = 0; index < points.count; ++index) ++starts_[cell_of(points.row(index)) + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (uint32_t index = 0; index < points.count; ++index) {
    const double* point = points.row(index);
    members_[starts_[cell_of(point) + 1]++] = {point[0], point[1], index};
  }
}

// Two points share one of fewer squares than there are points. Often two in a row are closer.
double Cells::squared_distance_reached(const Points& points) {
  const double side = range_of(points).second / std::floor(std::sqrt(points.count - 1));
  double reached = 2 * kSlack * side * side;
  for (size_t index = 1; index < points.count; ++index) {
    const double dx = points.row(index)[0] - points.row(index - 1)[0];
    const double dy = points.row(index)[1] - points.row(index - 1)[1];
    reached = std::min(reached, dx * dx + dy * dy);
  }
  return reached;
}

}  // namespace tcsexam
