// Each formula keeps the operations of TSPLIB's definition in their order, since rounding depends
// on it. The build forbids fused multiply-adds other than those written out.
#include "tsplib/distances.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tcsexam::tsplib {
namespace {

double squared_length(Point a, Point b) {
  const double dx = a.x - b.x;
  const double dy = a.y - b.y;
  return dx * dx + dy * dy;
}

int64_t nearest(Point a, Point b) {
  return static_cast<int64_t>(std::sqrt(squared_length(a, b)) + 0.5);
}

// One Newton step on the exact residual. The C library's hypot may be off in the last bit.
double refined_length(Point a, Point b, double root) {
  const double longer = std::max(std::abs(a.x - b.x), std::abs(a.y - b.y));
  const double shorter = std::min(std::abs(a.x - b.x), std::abs(a.y - b.y));
  const double large = longer * longer;
  const double small = shorter * shorter;
  const double sum = large + small;
  const double lost = (small - (sum - large)) + std::fma(longer, longer, -large) +
                      std::fma(shorter, shorter, -small);
  return root + (std::fma(-root, root, sum) + lost) / (2 * root);
}

// The root is good to two units in its last place, which matters only next to a half.
int64_t nearest_hypot(Point a, Point b) {
  constexpr double kRelativeMargin = 0x1p-48;
  const double root = std::sqrt(squared_length(a, b));
  const auto below = static_cast<int64_t>(root * (1 - kRelativeMargin) + 0.5);
  const auto above = static_cast<int64_t>(root * (1 + kRelativeMargin) + 0.5);
  return below == above ? below : static_cast<int64_t>(refined_length(a, b, root) + 0.5);
}

int64_t ceiling(Point a, Point b) {
  return static_cast<int64_t>(std::ceil(std::sqrt(squared_length(a, b))));
}

int64_t pseudo_euclidean(Point a, Point b) {
  const double root = std::sqrt(squared_length(a, b) / 10.0);
  const auto rounded = static_cast<int64_t>(root + 0.5);
  return rounded + (static_cast<double>(rounded) < root);
}

// The coordinate gives degrees, and minutes as its two decimals.
double radians(double coordinate) {
  constexpr double kShortPi = 3.141592;
  const double degrees = std::trunc(coordinate);
  return kShortPi * (degrees + 5.0 * (coordinate - degrees) / 3.0) / 180.0;
}

int64_t geographic(Point a, Point b) {
  constexpr double kEarthRadiusKm = 6378.388;
  const double longitudes = std::cos(a.y - b.y);
  const double difference = std::cos(a.x - b.x);
  const double sum = std::cos(a.x + b.x);
  const double cosine = 0.5 * ((1.0 + longitudes) * difference - (1.0 - longitudes) * sum);
  return static_cast<int64_t>(kEarthRadiusKm * std::acos(std::clamp(cosine, -1.0, 1.0)) + 1.0);
}

Int128 sum_edges(std::span<const uint32_t> nodes, auto distance) {
  Int128 total = 0;
  uint32_t from = nodes.back();
  for (const uint32_t to : nodes) total += distance(std::exchange(from, to), to);
  return total;
}

template <auto distance>
Int128 sum_edges(std::span<const uint32_t> nodes, const BigVector<Point>& points) {
  return sum_edges(nodes,
                   [&](uint32_t from, uint32_t to) { return distance(points[from], points[to]); });
}

}  // namespace

Distances::Metric Distances::metric_of(const File& file, Euclidean euclidean) {
  const std::string_view type = file.word("EDGE_WEIGHT_TYPE");
  if (type == "EUC_2D" || type.empty()) {
    return euclidean == Euclidean::kHypot ? Metric::kNearestHypot : Metric::kNearest;
  }
  if (type == "CEIL_2D") return Metric::kCeiling;
  if (type == "ATT") return Metric::kPseudoEuclidean;
  return type == "GEO" ? Metric::kGeographic : Metric::kExplicit;
}

Distances::Distances(File& file, Euclidean euclidean)
    : num_nodes_(file.num_nodes),
      metric_(metric_of(file, euclidean)),
      is_typed_(!file.word("EDGE_WEIGHT_TYPE").empty()) {
  if (metric_ == Metric::kExplicit) {
    if (!file.matrix) reject(file.name, ": found no EDGE_WEIGHT_SECTION, which EXPLICIT needs");
    matrix_ = std::move(file.matrix);
    return;
  }
  if (file.points.empty()) {
    reject(file.name, ": found no NODE_COORD_SECTION, and the EDGE_WEIGHT_TYPE is not EXPLICIT");
  }
  if (file.matrix)
    reject(file.name, ": found an EDGE_WEIGHT_SECTION, but the EDGE_WEIGHT_TYPE is not EXPLICIT");
  points_ = std::move(file.points);
  if (metric_ == Metric::kGeographic) {
    for (Point& point : points_) point = {radians(point.x), radians(point.y)};
  }
}

Int128 Distances::closed_walk(std::span<const uint32_t> nodes) const {
  switch (metric_) {
    case Metric::kNearest:
      return sum_edges<nearest>(nodes, points_);
    case Metric::kNearestHypot:
      return sum_edges<nearest_hypot>(nodes, points_);
    case Metric::kCeiling:
      return sum_edges<ceiling>(nodes, points_);
    case Metric::kPseudoEuclidean:
      return sum_edges<pseudo_euclidean>(nodes, points_);
    case Metric::kGeographic:
      return sum_edges<geographic>(nodes, points_);
    case Metric::kExplicit:
      break;
  }
  return sum_edges(nodes, [this](uint32_t from, uint32_t to) { return matrix_->at(from, to); });
}

}  // namespace tcsexam::tsplib
