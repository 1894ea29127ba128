// Rows of vertices in one array: the neighbours of each vertex, or the members of each set.
//
// Rows past the last one stored are empty, so isolated vertices at the end take no memory.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include "base/big_vector.h"
#include "base/plain_lines.h"
#include "base/scanner.h"
#include "graph/edge.h"

namespace tcsexam {

class Adjacency {
 public:
  enum class Listing {
    kAtLower,  // An edge puts its higher end into the row of its lower.
    kAtBoth,
  };

  Adjacency() : starts_(1, 0) {}
  // Takes linear time. Each row keeps the order of the edges, and repeats.
  Adjacency(std::span<const Edge> edges, Listing listing);
  // Likewise. `for_each_arc(visit)` is called twice, and calls `visit(row, entry)` for each entry.
  template <typename ForEachArc>
  Adjacency(size_t num_rows, size_t num_entries, ForEachArc for_each_arc);

  // Makes room for as many rows as promised, if the rest of the file can hold them.
  void reserve_for(const Scanner& in, uint64_t num_rows);
  // Adds a row of the remaining numbers on the line, each from 1 to `num_vertices`.
  void read_row(Scanner& in, Vertex num_vertices);
  // Adds a row for each line, if all are fit for it and no more than `max_rows` result.
  bool take_rows(const NumberLines& lines, Vertex num_vertices, size_t max_rows);

  size_t num_rows() const { return starts_.size() - 1; }
  std::span<const Vertex> entries() const { return entries_; }
  std::span<const Vertex> operator[](size_t row) const {
    if (row >= num_rows()) return {};
    return {entries_.data() + starts_[row], entries_.data() + starts_[row + 1]};
  }

  // For a loop over rows in a scattered order: fetches into the cache those that follow `place`.
  // Unless it is inlined, GCC takes it for a function without effect and drops the call.
  [[gnu::always_inline]] void prefetch(std::span<const Vertex> order, size_t place) const {
    constexpr size_t kAhead = 8;
    if (place + 2 * kAhead >= order.size()) return;
    __builtin_prefetch(starts_.data() + std::min<size_t>(order[place + 2 * kAhead], num_rows()));
    __builtin_prefetch((*this)[order[place + kAhead]].data());
  }

 private:
  BigVector<uint32_t> starts_;
  BigVector<Vertex> entries_;
};

// A counting sort. Each row's cursor is kept one place too late, so that when the row is full it
// has become the start of the next.
template <typename ForEachArc>
Adjacency::Adjacency(size_t num_rows, size_t num_entries, ForEachArc for_each_arc)
    : starts_(num_rows + 2, 0), entries_(num_entries) {
  for_each_arc([&](Vertex row, Vertex) { ++starts_[row + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for_each_arc([&](Vertex row, Vertex entry) { entries_[starts_[row + 1]++] = entry; });
  starts_.pop_back();
}

}  // namespace tcsexam
