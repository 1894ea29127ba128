// The spelling of one number: an integer, a decimal with or without an exponent, or a fraction.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/big_vector.h"
#include "base/error.h"

namespace tcsexam::table {

constexpr size_t kMaxDigits = 4000;
constexpr int kMaxExponent = 400;

struct Number {
  // Empty unless it is whole and fits.
  std::optional<int64_t> to_integer() const;
  // A double within 1.1 times the usual rounding error, or empty where that would take big integers
  // or leave the usual range.
  std::optional<double> to_double() const;

  bool is_negative = false;
  std::string_view whole;
  std::string_view places;
  std::string_view denominator;
  int exponent = 0;
  const char* end = nullptr;
};

// Reads the longest number at `start`, which must lie in a Text. Throws Undecided past a limit.
std::optional<Number> scan_number(const char* start, bool has_decimal_comma);

// The numbers at these offsets of `text` as integers without a common divisor, all scaled by one
// positive factor. Empty if that takes more than 127 bits.
BigVector<Int128> scale_to_integers(const char* text, std::span<const uint32_t> offsets,
                                    bool has_decimal_comma);

}  // namespace tcsexam::table
