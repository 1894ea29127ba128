// The integer distances of a TSPLIB file, under its EDGE_WEIGHT_TYPE.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "tsplib/file.h"

namespace tcsexam::tsplib {

// How EUC_2D finds the length that it rounds. The two can differ in the last bit, and so by one
// unit where a length lies halfway between two integers.
enum class Euclidean {
  kRootOfSquares,  // sqrt(dx * dx + dy * dy)
  kHypot,          // The correctly rounded length, which Python's math.hypot gives.
};

class Distances {
 public:
  // Takes the points or the matrix out of the file.
  Distances(File& file, Euclidean euclidean);

  uint32_t num_nodes() const { return num_nodes_; }
  std::string_view remark() const {
    return is_typed_ ? "" : "the instance has no EDGE_WEIGHT_TYPE, so it is EUC_2D";
  }
  // The length of the walk through one or more nodes and back to the first.
  Int128 closed_walk(std::span<const uint32_t> nodes) const;

 private:
  enum class Metric { kExplicit, kNearest, kNearestHypot, kCeiling, kPseudoEuclidean, kGeographic };

  static Metric metric_of(const File& file, Euclidean euclidean);

  uint32_t num_nodes_;
  Metric metric_;
  bool is_typed_;
  BigVector<Point> points_;  // For GEO: latitude and longitude in radians.
  std::optional<Matrix> matrix_;
};

}  // namespace tcsexam::tsplib
