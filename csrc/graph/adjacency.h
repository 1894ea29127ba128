// Rows of vertices in one array: the neighbours of each vertex, or the members of each set.
//
// Rows past the last one stored are empty, so isolated vertices at the end take no memory.
#pragma once

#include <algorithm>
#include <span>

#include "base/big_vector.h"
#include "base/plain_lines.h"
#include "base/scanner.h"
#include "graph/edge.h"

namespace tcsexam {

class Adjacency {
 public:
  enum class Listing {
    kAtFirst,  // An edge puts its second end into the row of its first.
    kAtLower,  // An edge puts its higher end into the row of its lower.
    kAtBoth,
  };

  Adjacency() : starts_(1, 0) {}
  // Takes linear time. Each row keeps the order of the edges, and repeats.
  Adjacency(std::span<const Edge> edges, Listing listing);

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
  template <typename ForEachArc>
  void fill(size_t num_entries, ForEachArc for_each_arc);

  BigVector<uint32_t> starts_;
  BigVector<Vertex> entries_;
};

// One more than the highest end of any edge.
Vertex vertex_bound(std::span<const Edge> edges);

}  // namespace tcsexam
