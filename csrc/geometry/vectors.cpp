#include "geometry/vectors.h"

#include <bit>
#include <cmath>
#include <limits>

namespace tcsexam {
namespace {

double largest_magnitude(const double* values, size_t count) {
  double largest = 0;
  for (size_t index = 0; index < count; ++index) {
    largest = std::max(largest, std::abs(values[index]));
  }
  return largest;
}

// Two factors, since the one for a subnormal number would overflow.
void scale_near_one(double* values, size_t count) {
  int exponent;
  std::frexp(largest_magnitude(values, count), &exponent);
  const double first = std::ldexp(1, -exponent / 2);
  const double second = std::ldexp(1, -exponent + exponent / 2);
  for (size_t index = 0; index < count; ++index) values[index] = values[index] * first * second;
}

template <typename Real>
Real inner_product(const double* one, const double* other, size_t dimension) {
  Real sum = 0;
#pragma GCC unroll 1
  for (size_t axis = 0; axis < dimension; ++axis) sum += Real{one[axis]} * other[axis];
  return sum;
}

}  // namespace

Points read_points(const Table& table, size_t count, size_t dimension) {
  Points points{table.rows, table.columns, real_entries(table)};
  if (table.size() == 0) reject("found no points");
  if (dimension != 0 && table.columns != dimension) {
    const bool square = table.rows == table.columns && table.rows > dimension;
    reject("found ", table.columns, " coordinates to a point, but wanted ", dimension,
           square ? "; a Gram matrix cannot stand for the points" : "");
  }
  if (count != 0 && table.rows != count)
    reject("found ", table.rows, " points, but wanted ", count);
  return points;
}

void find_zero_rows(const Points& points, Violations& found) {
  for (size_t index = 0; index < points.count && !found.full(); ++index) {
    const double* point = points.row(index);
    uint64_t all_bits = 0;
    for (size_t axis = 0; axis < points.dimension; ++axis)
      all_bits |= std::bit_cast<uint64_t>(point[axis]);
    if (std::bit_cast<double>(all_bits) == 0) found.add(index);
  }
}

double scale_to_unit_cube(Points& points) {
  scale_near_one(points.coordinates.data(), points.coordinates.size());
  double longest = 0;
  for (size_t index = 0; index < points.count; ++index) {
    const double* point = points.row(index);
    longest = std::max(longest, inner_product<double>(point, point, points.dimension));
  }
  return longest;
}

Points directions_of(const Points& points) {
  Points directions = points;
  for (size_t index = 0; index < points.count; ++index) {
    double* point = directions.row(index);
    double squared_length = inner_product<double>(point, point, points.dimension);
    if (!(0x1p-500 < squared_length && squared_length < 0x1p500)) {
      scale_near_one(point, points.dimension);
      squared_length = inner_product<double>(point, point, points.dimension);
    }
    const double factor = 1 / std::sqrt(squared_length);
    for (size_t axis = 0; axis < points.dimension; ++axis) point[axis] *= factor;
  }
  return directions;
}

// The measure is the cosine times its magnitude. With u the unit roundoff, the inner product is off
// by at most d u times the two lengths, and so the measure by under (4 d + 8) u.
void keep_least_angles(const Points& points, std::vector<Pair>& pairs) {
  using Limits = std::numeric_limits<long double>;
  if (Limits::max_exponent < 8 * std::numeric_limits<double>::max_exponent) return;
  const size_t dimension = points.dimension;
  const long double margin = (4 * dimension + 8) * Limits::epsilon() / 2;
  BigVector<long double> measures(pairs.size());
  long double largest = -2;
  for (size_t index = 0; index < pairs.size(); ++index) {
    const double* one = points.row(pairs[index].first);
    const double* other = points.row(pairs[index].second);
    const auto product = inner_product<long double>(one, other, dimension);
    const long double measure = product * std::abs(product) /
                                (inner_product<long double>(one, one, dimension) *
                                 inner_product<long double>(other, other, dimension));
    measures[index] = measure;
    largest = std::max(largest, measure);
  }
  size_t kept = 0;
  for (size_t index = 0; index < pairs.size(); ++index) {
    if (measures[index] >= largest - 2 * margin) pairs[kept++] = pairs[index];
  }
  pairs.resize(kept);
}

bool ExactPoints::read(const Table& table) {
  constexpr int kSumBits = 124;  // A difference has one bit more than a coordinate.
  dimension_ = table.columns;
  const int max_bits = (kSumBits - static_cast<int>(std::bit_width(dimension_))) / 2;
  const std::vector<Int128> scaled = scaled_entries(table, max_bits);
  coordinates_.assign(scaled.begin(), scaled.end());
  return !scaled.empty();
}

Int128 ExactPoints::squared_distance(Pair pair) const {
  Int128 sum = 0;
  for (size_t axis = 0; axis < dimension_; ++axis) {
    const int64_t apart = coordinates_[pair.first * dimension_ + axis] -
                          coordinates_[pair.second * dimension_ + axis];
    sum += Int128{apart} * apart;
  }
  return sum;
}

Int128 ExactPoints::largest_squared_length() const {
  Int128 largest = 0;
  for (size_t start = 0; start < coordinates_.size(); start += dimension_) {
    Int128 sum = 0;
    for (size_t index = start; index < start + dimension_; ++index) {
      sum += Int128{coordinates_[index]} * coordinates_[index];
    }
    largest = std::max(largest, sum);
  }
  return largest;
}

}  // namespace tcsexam
