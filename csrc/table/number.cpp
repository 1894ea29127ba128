#include "table/number.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/letters.h"
#include "base/scanner.h"

namespace tcsexam::table {
namespace {

constexpr std::string_view kMinusSign = "\u2212";
// Within these, squares and sums of squares neither overflow nor vanish.
constexpr double kLeastTame = 1e-60;
constexpr double kLargestTame = 1e60;
constexpr size_t kMaxTameDigits = 120;

std::string_view take_digits(const char*& at) {
  const char* start = at;
  for (int count = 8; count == 8; at += count) count = count_digits(load_digits(at));
  return {start, at};
}

bool append_digits(Int128& number, std::string_view digits) {
  for (const char digit : digits) {
    if (__builtin_mul_overflow(number, 10, &number)) return false;
    if (__builtin_add_overflow(number, digit - '0', &number)) return false;
  }
  return true;
}

// With 64 bits or more, the errors of these powers and of one product stay below 2^-57.
static_assert(std::numeric_limits<long double>::digits >= 64);
constexpr auto kPowersOfTen = [] {
  std::array<long double, 80> powers{1};
  for (size_t power = 1; power < powers.size(); ++power) powers[power] = 10 * powers[power - 1];
  return powers;
}();

// Appends digits until the number has 19, and returns how many are left.
int take_leading(uint64_t& number, std::string_view digits) {
  for (; digits.size() >= 8 && number < 100'000'000'000; digits.remove_prefix(8)) {
    number = number * 100'000'000 + value_of_digits(load_digits(digits.data()), 8);
  }
  for (; !digits.empty() && number < 1'000'000'000'000'000'000; digits.remove_prefix(1)) {
    number = 10 * number + (digits.front() - '0');
  }
  return digits.size();
}

bool shift_left(Int128& number, int places) {
  for (; places > 0 && number != 0; --places) {
    if (__builtin_mul_overflow(number, 10, &number)) return false;
  }
  return true;
}

std::string_view without_last_zeros(std::string_view digits) {
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

Int128 greatest_common_divisor(Int128 one, Int128 other) {
  while (other != 0) one = std::exchange(other, one % other);
  return one;
}

// The magnitude, not always in lowest terms.
struct Ratio {
  Int128 top = 0;
  Int128 bottom = 1;
};

std::optional<Ratio> to_ratio(const Number& number) {
  Ratio ratio;
  const std::string_view places = without_last_zeros(number.places);
  if (!append_digits(ratio.top, number.whole) || !append_digits(ratio.top, places)) return {};
  if (!number.denominator.empty() && !append_digits(ratio.bottom = 0, number.denominator))
    return {};
  const int power = ratio.top == 0 ? 0 : number.exponent - static_cast<int>(places.size());
  if (!shift_left(power > 0 ? ratio.top : ratio.bottom, std::abs(power))) return {};
  return ratio;
}

// Mathematica writes *^ for an exponent, and Fortran D.
void take_exponent(const char*& at, Number& number) {
  const bool is_letter_mark = (*at | 0x20) == 'e' || (*at | 0x20) == 'd';
  if (!is_letter_mark && (at[0] != '*' || at[1] != '^')) return;
  const char* next = at + (is_letter_mark ? 1 : 2);
  const bool is_negative = *next == '-';
  next += is_negative || *next == '+';
  if (!is_digit(*next)) return;
  for (; is_digit(*next); ++next) {
    number.exponent = 10 * number.exponent + (*next - '0');
    if (number.exponent > kMaxExponent) {
      throw Undecided(concat("an exponent is beyond the limit of ", kMaxExponent));
    }
  }
  if (is_negative) number.exponent = -number.exponent;
  at = next;
}

}  // namespace

std::optional<Number> scan_number(const char* start, bool has_decimal_comma) {
  Number number;
  const char* at = start;
  const bool has_minus_sign = std::memcmp(at, kMinusSign.data(), kMinusSign.size()) == 0;
  number.is_negative = has_minus_sign || *at == '-';
  at += has_minus_sign ? kMinusSign.size() : *at == '-' || *at == '+';
  number.whole = take_digits(at);
  if (*at == '/' && !number.whole.empty() && is_digit(at[1])) {
    number.denominator = take_digits(++at);
    if (without_last_zeros(number.denominator).empty()) return std::nullopt;
  } else {
    const bool is_comma = has_decimal_comma && *at == ',' && is_digit(at[1]);
    if (*at == '.' || is_comma) number.places = take_digits(++at);
    if (number.whole.empty() && number.places.empty()) return std::nullopt;
    take_exponent(at, number);
  }
  if (std::cmp_greater(at - start, kMaxDigits)) {
    throw Undecided(concat("a number has more digits than the limit of ", kMaxDigits));
  }
  number.end = at;
  return number;
}

std::optional<int64_t> Number::to_integer() const {
  if (std::cmp_greater(without_last_zeros(places).size(), std::max(exponent, 0))) return {};
  const std::optional<Ratio> ratio = to_ratio(*this);
  if (!ratio) return {};
  if (ratio->bottom != 1 && ratio->top % ratio->bottom != 0) return {};
  const Int128 magnitude = ratio->bottom == 1 ? ratio->top : ratio->top / ratio->bottom;
  if (magnitude > kMaxInt64) return {};
  return static_cast<int64_t>(is_negative ? -magnitude : magnitude);
}

std::optional<double> Number::to_double() const {
  constexpr Int128 kLargestExact = Int128{1} << 53;
  double magnitude = 0;
  if (!denominator.empty()) {
    const std::optional<Ratio> ratio = to_ratio(*this);
    if (!ratio || std::max(ratio->top, ratio->bottom) > kLargestExact) return {};
    magnitude = static_cast<double>(ratio->top) / static_cast<double>(ratio->bottom);
  } else {
    if (whole.size() + places.size() > kMaxTameDigits) return {};
    uint64_t leading = 0;
    const int dropped = take_leading(leading, whole);
    const int taken = places.size() - take_leading(leading, places);
    const int power = exponent + dropped - taken;
    if (leading != 0 && std::abs(power) >= static_cast<int>(kPowersOfTen.size())) return {};
    const long double scale = leading == 0 ? 1 : kPowersOfTen[std::abs(power)];
    magnitude = static_cast<double>(power < 0 ? leading / scale : leading * scale);
  }
  if (magnitude != 0 && (magnitude < kLeastTame || magnitude > kLargestTame)) return {};
  return is_negative ? -magnitude : magnitude;
}

BigVector<Int128> scale_to_integers(const char* text, std::span<const uint32_t> offsets,
                                    bool has_decimal_comma) {
  const auto number_at = [=](uint32_t offset) {
    // Whatever else stands for a number is a truth value.
    const std::string_view truth = (text[offset] | 0x20) == 't' ? "1" : "0";
    return scan_number(text + offset, has_decimal_comma).value_or(Number{false, truth, {}, {}});
  };
  Int128 common = 1;
  for (const uint32_t offset : offsets) {
    const std::optional<Ratio> ratio = to_ratio(number_at(offset));
    if (!ratio) return {};
    if (common % ratio->bottom == 0) continue;
    const Int128 factor = ratio->bottom / greatest_common_divisor(common, ratio->bottom);
    if (__builtin_mul_overflow(common, factor, &common)) return {};
  }
  BigVector<Int128> scaled(offsets.size());
  Int128 divisor = 0;
  for (size_t index = 0; index < offsets.size(); ++index) {
    const Number number = number_at(offsets[index]);
    const Ratio ratio = *to_ratio(number);
    if (__builtin_mul_overflow(ratio.top, common / ratio.bottom, &scaled[index])) return {};
    if (divisor != 1) divisor = greatest_common_divisor(scaled[index], divisor);
    if (number.is_negative) scaled[index] = -scaled[index];
  }
  for (Int128& entry : std::span(scaled).first(divisor > 1 ? scaled.size() : 0)) entry /= divisor;
  return scaled;
}

}  // namespace tcsexam::table
