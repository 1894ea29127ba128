// A square is Latin just if it is orthogonal to the table of row numbers and to that of column
// numbers. And two tables of n^2 cells are orthogonal just if each symbol of one meets all n
// symbols of the other. Small orders are screened that way, with a lane of bits for each other
// table.
#include "combinatorics/latin.h"

#include "base/big_vector.h"
#include "combinatorics/bits.h"

namespace tcsexam {
namespace {

constexpr size_t kMaxScreenedOrder = 32;
constexpr size_t kLanes = 8;
constexpr size_t kIndexTables = 2;

using Masks = uint32_t __attribute__((vector_size(kLanes * sizeof(uint32_t))));
using Bytes = uint8_t __attribute__((vector_size(kLanes)));

// `others` has, for each cell, the symbols of eight tables. Only the first `width` of them count.
bool meets_all(const uint8_t* square, const uint32_t* others, size_t width, size_t order) {
  Masks met[kMaxScreenedOrder] = {};
  for (size_t cell = 0; cell < order * order; ++cell) {
    Masks symbols;
    std::memcpy(&symbols, others + cell * kLanes, sizeof symbols);
    met[square[cell]] |= symbols;
  }
  Masks common = met[0];
  for (size_t symbol = 1; symbol < order; ++symbol) common &= met[symbol];
  for (size_t lane = 0; lane < width; ++lane) {
    if (common[lane] != low_bits(order)) return false;
  }
  return true;
}

// Tables 0 and 1 are the row and column numbers, and the squares follow.
void load_lanes(const uint8_t* entries, size_t order, size_t first, size_t width, uint32_t* lanes) {
  const size_t cells = order * order;
  const uint8_t* tables[kLanes];
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const bool is_square = lane < width && first + lane >= kIndexTables;
    tables[lane] = is_square ? entries + (first + lane - kIndexTables) * cells : entries;
  }
  for (size_t row = 0, cell = 0; row < order; ++row) {
    for (size_t column = 0; column < order; ++column, ++cell) {
      uint64_t packed = first == 0 ? row | column << 8 : tables[0][cell] | tables[1][cell] << 8;
      for (size_t lane = kIndexTables; lane < kLanes; ++lane) {
        packed |= uint64_t{tables[lane][cell]} << 8 * lane;
      }
      const Masks symbols = __builtin_convertvector(std::bit_cast<Bytes>(packed), Masks);
      const Masks bits = (Masks{} + 1) << symbols;
      std::memcpy(lanes + cell * kLanes, &bits, sizeof bits);
    }
  }
}

bool all_orthogonal(const uint8_t* entries, size_t num_squares, size_t order, const Meter& meter) {
  const size_t cells = order * order;
  BigVector<uint32_t> lanes(cells * kLanes);
  return with_best_kernel(meter, [&](auto) {
    const size_t last = num_squares + kIndexTables - 1;
    for (size_t first = 0; first < last; first += kLanes) {
      load_lanes(entries, order, first, std::min(kLanes, last - first), lanes.data());
      for (size_t table = std::max(first + 1, kIndexTables); table <= last; ++table) {
        const uint8_t* square = entries + (table - kIndexTables) * cells;
        if (!meets_all(square, lanes.data(), std::min(kLanes, table - first), order)) return false;
      }
    }
    return true;
  });
}

}  // namespace

void find_repeated_cells(const uint8_t* entries, size_t num_squares, size_t order,
                         Violations& found, Meter& meter) {
  const bool screened = order <= kMaxScreenedOrder && num_squares <= kMaxScreenedOrder;
  if (screened && all_orthogonal(entries, num_squares, order, meter)) return;

  constexpr uint32_t kUnseen = UINT32_MAX;
  const uint32_t side = order;
  const uint32_t cells = side * side;
  std::vector<uint32_t> first_cell;
  const auto compare = [&](size_t one, size_t other, auto partner) {
    meter.spend(2 * cells);
    first_cell.assign(cells, kUnseen);
    for (uint32_t row = 0, cell = 0; row < side; ++row) {
      for (uint32_t column = 0; column < side && !found.full(); ++column, ++cell) {
        uint32_t& first = first_cell[entries[other * cells + cell] * side + partner(row, column)];
        if (first == kUnseen) {
          first = cell;
        } else {
          found.add(one, other, first / side, first % side, row, column);
        }
      }
    }
  };
  for (size_t square = 0; square < num_squares && !found.full(); ++square) {
    compare(square, square, [](uint32_t row, uint32_t) { return row; });
    compare(square, square, [](uint32_t, uint32_t column) { return column; });
  }
  for (size_t later = 1; later < num_squares; ++later) {
    for (size_t earlier = 0; earlier < later && !found.full(); ++earlier) {
      compare(earlier, later, [&](uint32_t row, uint32_t column) {
        return entries[earlier * cells + row * side + column];
      });
    }
  }
}

}  // namespace tcsexam
