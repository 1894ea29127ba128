// A view of one witness in the caller's memory: a two-dimensional array of any common element type
// and any strides, or a line of graph6 or sparse6.
//
// The readers here check every entry before they narrow it, so 256 never becomes 0, nor 0.5. They
// throw Rejection with the row and the column.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/big_vector.h"
#include "base/error.h"
#include "witness/meter.h"

namespace tcsexam {

enum class Element { kUint8, kInt8, kInt16, kInt32, kInt64, kFloat32, kFloat64, kGraphLine };

struct Table {
  const char* data = nullptr;
  Element element = Element::kUint8;
  size_t rows = 0;
  size_t columns = 0;  // For a graph line, its bytes.
  ptrdiff_t row_stride = 0;
  ptrdiff_t column_stride = 0;
  size_t order = 0;  // The vertices, wires or qubits that the witness states, or 0.
  double scale = 0;  // A length that it states, such as a radius, or 0.

  // The entries are only the true numbers rounded to doubles. Where those fit, `wide` holds
  // them times a common factor, row by row, as little-endian 128-bit integers.
  bool rounded = false;
  const char* wide = nullptr;
  size_t exact_bits = 0;  // Of the largest of them as an integer.

  size_t size() const { return rows * columns; }
  bool holds_integers() const { return element < Element::kFloat32; }
};

// Entries from 0 to `most`, row by row. They are read in place if they already lie so as bytes.
class SmallEntries {
 public:
  SmallEntries() = default;
  void read(const Table& table, uint8_t most, const Meter& meter);

  const uint8_t* data() const { return data_; }
  uint8_t largest() const { return largest_; }

 private:
  const uint8_t* data_ = nullptr;
  uint8_t largest_ = 0;
  BigVector<uint8_t> storage_;
};

// Entries from 0 to `most`, row by row. `what` names one in messages, as in "a vertex".
BigVector<int64_t> integer_entries(const Table& table, int64_t most, const char* what);

// The nearest doubles, row by row. NaN and infinity are rejected.
BigVector<double> real_entries(const Table& table);

// Whether real_entries() loses nothing.
bool fits_doubles(const Table& table);

// The exact entries times one positive factor, as integers below 2^`max_bits` in magnitude; the
// factor is 1 for a table of integers. Empty if they do not fit.
std::vector<Int128> scaled_entries(const Table& table, int max_bits);

}  // namespace tcsexam
