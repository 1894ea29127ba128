// A square is Latin just if it is orthogonal to the table of row numbers and to that of column
// numbers. And two tables of n^2 cells are orthogonal just if each symbol of one meets all n
// symbols of the other. Small orders are screened that way, with a lane of bits for each other
// table.
#include "combinatorics/latin.h"

#include <numeric>

#include "combinatorics/bits.h"
#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr size_t kMaxScreenedOrder = 32;
constexpr size_t kLanes = 8;
constexpr size_t kIndexTables = 2;

using Masks = uint32_t __attribute__((vector_size(kLanes * sizeof(uint32_t))));

constexpr size_t kMaxCells = kMaxScreenedOrder * kMaxScreenedOrder;

// `others` has, for each cell, a bit for the symbol in each of eight tables. Only the first `width`
// of them count.
bool meets_all(const uint8_t* square, const Masks* others, size_t width, size_t order) {
  Masks met[kMaxScreenedOrder];
  for (size_t symbol = 0; symbol < order; ++symbol) met[symbol] = Masks{};
#pragma GCC unroll 4
  for (size_t cell = 0; cell < order * order; ++cell) met[square[cell]] |= others[cell];
  Masks common = met[0];
  for (size_t symbol = 1; symbol < order; ++symbol) common &= met[symbol];
  for (size_t lane = 0; lane < width; ++lane) {
    if (common[lane] != low_bits(order)) return false;
  }
  return true;
}

void load_lanes(const uint8_t* const* tables, size_t cells, Masks* lanes) {
  uint8_t symbols[kMaxCells * kLanes];
  for (size_t cell = 0; cell < cells; ++cell) {
    for (size_t lane = 0; lane < kLanes; ++lane) symbols[cell * kLanes + lane] = tables[lane][cell];
  }
  uint32_t* bits = reinterpret_cast<uint32_t*>(lanes);
  for (size_t index = 0; index < cells * kLanes; ++index) bits[index] = 1u << symbols[index];
}

bool all_orthogonal(const uint8_t* entries, size_t num_squares, size_t order, const Meter& meter) {
  const size_t cells = order * order;
  uint8_t rows[kMaxCells + kMaxScreenedOrder];
  uint8_t columns[kMaxCells + kMaxScreenedOrder];
  for (size_t row = 0; row < order; ++row) {
    std::fill_n(rows + row * order, kMaxScreenedOrder, row);
    std::iota(columns + row * order, columns + row * order + kMaxScreenedOrder, 0);
  }
  const size_t last = num_squares + kIndexTables - 1;
  const uint8_t* tables[kIndexTables + kMaxScreenedOrder + kLanes] = {rows, columns};
  for (size_t table = kIndexTables; table < last + kLanes; ++table) {
    tables[table] = entries + (std::min(table, last) - kIndexTables) * cells;
  }
  return with_best_kernel(meter, [&](auto) {
    Masks lanes[kMaxCells];
    for (size_t first = 0; first < last; first += kLanes) {
      load_lanes(tables + first, cells, lanes);
      for (size_t table = std::max(first + 1, kIndexTables); table <= last; ++table) {
        if (!meets_all(tables[table], lanes, std::min(kLanes, table - first), order)) return false;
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
