#include "witness/table.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr size_t kMaxEntries = size_t{1} << 28;
constexpr int kMantissaBits = std::numeric_limits<double>::digits;

template <typename Number>
Number load(const char* place) {
  Number number;
  std::memcpy(&number, place, sizeof number);
  return number;
}

// Calls `body` with a zero of the table's element type.
template <typename Body>
auto with_element(const Table& table, Body body) {
  if (table.columns != 0 && table.rows > kMaxEntries / table.columns) {
    throw Undecided(concat("more entries than the limit of ", kMaxEntries));
  }
  // clang-format off
  switch (table.element) {
    case Element::kUint8: return body(uint8_t{});
    case Element::kInt8: return body(int8_t{});
    case Element::kInt16: return body(int16_t{});
    case Element::kInt32: return body(int32_t{});
    case Element::kInt64: return body(int64_t{});
    case Element::kFloat32: return body(float{});
    case Element::kFloat64: return body(double{});
    default: reject("found a graph, but wanted rows of numbers");
  }
  // clang-format on
}

template <typename Number>
bool is_contiguous(const Table& table) {
  constexpr auto kBytes = static_cast<ptrdiff_t>(sizeof(Number));
  return (table.columns <= 1 || table.column_stride == kBytes) &&
         (table.rows <= 1 || table.row_stride == kBytes * static_cast<ptrdiff_t>(table.columns));
}

// Calls visit(index, entry) in the order of the rows.
template <typename Number, typename Visit>
void for_each_entry(const Table table, Visit visit) {
  if (is_contiguous<Number>(table)) {
    for (size_t index = 0; index < table.size(); ++index) {
      visit(index, load<Number>(table.data + index * sizeof(Number)));
    }
    return;
  }
  for (size_t row = 0, index = 0; row < table.rows && table.columns != 0; ++row) {
    const char* place = table.data + static_cast<ptrdiff_t>(row) * table.row_stride;
#pragma GCC unroll 1
    for (size_t column = 0; column < table.columns; ++column, place += table.column_stride) {
      visit(index++, load<Number>(place));
    }
  }
}

template <typename Number>
[[noreturn]] void reject_entry(const Table& table, size_t index, Number found,
                               const std::string& wanted) {
  using Shown = std::conditional_t<std::is_integral_v<Number>, int64_t, double>;
  reject("row ", index / table.columns, ", column ", index % table.columns, ": found ",
         Shown{found}, ", but wanted ", wanted);
}

template <typename Number>
bool is_whole_within(Number entry, int64_t most) {
  if constexpr (std::is_floating_point_v<Number>) {
    if (!(std::abs(entry) < 0x1p63) || entry != static_cast<int64_t>(entry)) return false;
  }
  return 0 <= entry && static_cast<int64_t>(entry) <= most;
}

// The entry-by-entry conversion: for floats, and to find the entry that failed a bulk test.
template <typename Number, typename Target>
[[gnu::cold]] void convert_with_care(const Table& table, int64_t most, const char* what,
                                     Target* target) {
  for_each_entry<Number>(table, [&](size_t index, Number entry) {
    if (!is_whole_within(entry, most)) {
      reject_entry(table, index, entry, concat(what, " from 0 to ", most));
    }
    target[index] = static_cast<Target>(entry);
  });
}

// Returns whether every entry fits a byte.
template <typename Number>
bool narrow_to_bytes(const Table& table, uint8_t* __restrict target, const Meter& meter) {
  return with_best_kernel(meter, [&table, target](auto) {
    std::make_unsigned_t<Number> all_bits = 0;
    for_each_entry<Number>(table, [&all_bits, target](size_t index, Number entry) {
      all_bits |= entry;
      target[index] = static_cast<uint8_t>(entry);
    });
    return all_bits <= std::min<uint64_t>(UINT8_MAX, std::numeric_limits<Number>::max());
  });
}

uint8_t largest_byte(const uint8_t* bytes, size_t count, const Meter& meter) {
  return with_best_kernel(meter, [=](auto) {
    uint8_t largest = 0;
    for (size_t index = 0; index < count; ++index) largest = std::max(largest, bytes[index]);
    return largest;
  });
}

std::vector<Int128> scale_doubles(const BigVector<double>& entries, int max_bits) {
  int lowest_bit = std::numeric_limits<int>::max();
  int highest_bit = std::numeric_limits<int>::min();
  for (const double entry : entries) {
    if (entry == 0) continue;
    int exponent;
    const double mantissa = std::ldexp(std::frexp(std::abs(entry), &exponent), kMantissaBits);
    const int trailing_zeros = std::countr_zero(static_cast<uint64_t>(mantissa));
    lowest_bit = std::min(lowest_bit, exponent - kMantissaBits + trailing_zeros);
    highest_bit = std::max(highest_bit, exponent);
  }
  if (int64_t{highest_bit} - lowest_bit > max_bits) return {};
  std::vector<Int128> scaled(entries.size());
  for (size_t index = 0; index < entries.size(); ++index) {
    scaled[index] = static_cast<Int128>(std::ldexp(entries[index], -lowest_bit));
  }
  return scaled;
}

}  // namespace

void SmallEntries::read(const Table& table, uint8_t most, const Meter& meter) {
  with_element(table, [&]<typename Number>(Number) {
    bool fits = false;
    if (sizeof(Number) == 1 && is_contiguous<Number>(table)) {
      data_ = reinterpret_cast<const uint8_t*>(table.data);
      fits = true;
    } else if constexpr (std::is_integral_v<Number>) {
      storage_.resize(table.size());
      data_ = storage_.data();
      fits = narrow_to_bytes<Number>(table, storage_.data(), meter);
    }
    if (fits) {
      largest_ = largest_byte(data_, table.size(), meter);
      if (largest_ <= most && largest_ <= std::numeric_limits<Number>::max()) return;
    }
    storage_.resize(table.size());
    data_ = storage_.data();
    convert_with_care<Number>(table, most, "a whole number", storage_.data());
    largest_ = largest_byte(data_, table.size(), meter);
  });
}

BigVector<int64_t> integer_entries(const Table& table, int64_t most, const char* what) {
  return with_element(table, [&]<typename Number>(Number) {
    BigVector<int64_t> entries(table.size());
    int64_t* const target = entries.data();
    bool fits = false;
    if constexpr (std::is_integral_v<Number>) {
      uint64_t signs = 0;
      for_each_entry<Number>(table, [&signs, target, most](size_t index, Number entry) {
        signs |= static_cast<uint64_t>(entry) | (static_cast<uint64_t>(most) - entry);
        target[index] = entry;
      });
      fits = static_cast<int64_t>(signs) >= 0;
    }
    if (!fits) convert_with_care<Number>(table, most, what, target);
    return entries;
  });
}

BigVector<double> real_entries(const Table& table) {
  return with_element(table, [&]<typename Number>(Number) {
    BigVector<double> entries(table.size());
    double* const target = entries.data();
    // One more than the exponent of infinity and NaN carries into the sign.
    constexpr uint64_t kExponentUnit = uint64_t{1} << (kMantissaBits - 1);
    uint64_t carries = 0;
    for_each_entry<Number>(table, [target, &carries](size_t index, Number entry) {
      target[index] = static_cast<double>(entry);
      carries |= std::bit_cast<uint64_t>(std::abs(target[index])) + kExponentUnit;
    });
    if (std::is_floating_point_v<Number> && static_cast<int64_t>(carries) < 0) {
      size_t index = 0;
      while (std::isfinite(entries[index])) ++index;
      reject_entry(table, index, entries[index], "a finite number");
    }
    return entries;
  });
}

bool fits_doubles(const Table& table) {
  constexpr int64_t kLargestExact = int64_t{1} << kMantissaBits;
  bool fits = !table.rounded;
  if (table.element == Element::kInt64) {
    for_each_entry<int64_t>(table, [&](size_t, int64_t entry) {
      fits &= -kLargestExact <= entry && entry <= kLargestExact;
    });
  }
  return fits;
}

std::vector<Int128> scaled_entries(const Table& table, int max_bits) {
  std::vector<Int128> scaled;
  if (table.wide != nullptr) {
    scaled.resize(table.size());
    std::memcpy(scaled.data(), table.wide, scaled.size() * sizeof(Int128));
  } else if (table.holds_integers()) {
    with_element(table, [&]<typename Number>(Number) {
      scaled.resize(table.size());
      for_each_entry<Number>(
          table, [&](size_t index, Number entry) { scaled[index] = static_cast<int64_t>(entry); });
    });
  } else if (!table.rounded) {
    return scale_doubles(real_entries(table), max_bits);
  }
  const Int128 limit = Int128{1} << max_bits;
  for (const Int128 entry : scaled) {
    if (entry <= -limit || entry >= limit) return {};
  }
  return scaled;
}

}  // namespace tcsexam
