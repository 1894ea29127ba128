#include "graph/adjacency.h"

#include <algorithm>
#include <numeric>

namespace tcsexam {

// A counting sort. Each row's cursor is kept one place too late, so that when the row is full it
// has become the start of the next.
template <typename ForEachArc>
void Adjacency::fill(size_t num_entries, ForEachArc for_each_arc) {
  size_t rows = 0;
  for_each_arc([&](Vertex row, Vertex) { rows = std::max<size_t>(rows, row + 1); });
  starts_.assign(rows + 2, 0);
  for_each_arc([&](Vertex row, Vertex) { ++starts_[row + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(num_entries);
  for_each_arc([&](Vertex row, Vertex entry) { entries_[starts_[row + 1]++] = entry; });
  starts_.pop_back();
}

Adjacency::Adjacency(std::span<const Edge> edges, Listing listing) {
  if (listing == Listing::kAtFirst) {
    fill(edges.size(), [&](auto visit) {
      for (const auto [first, second] : edges) visit(first, second);
    });
  } else if (listing == Listing::kAtLower) {
    fill(edges.size(), [&](auto visit) {
      for (const auto [first, second] : edges) {
        const Vertex lower = std::min(first, second);
        visit(lower, first ^ second ^ lower);  // With std::max, compilers branch.
      }
    });
  } else {
    fill(2 * edges.size(), [&](auto visit) {
      for (const auto [first, second] : edges) {
        visit(first, second);
        visit(second, first);
      }
    });
  }
}

void Adjacency::reserve_for(const Scanner& in, uint64_t num_rows) {
  starts_.reserve(in.room_for(num_rows, 1) + 1);
  entries_.reserve(in.room_for(2 * kMaxEdges));  // What stays unused is never paged in.
}

void Adjacency::read_row(Scanner& in, Vertex num_vertices) {
  while (in.has_token()) entries_.push_back(in.index("a vertex", num_vertices));
  if (entries_.size() > 2 * kMaxEdges) in.fail("more entries than the limit of ", 2 * kMaxEdges);
  in.end_line();
  starts_.push_back(entries_.size());
}

bool Adjacency::take_rows(const NumberLines& lines, Vertex num_vertices, size_t max_rows) {
  const size_t offset = entries_.size();
  if (num_rows() + lines.size() > max_rows || offset + lines.numbers.size() > 2 * kMaxEdges ||
      !lines.all_within(1, num_vertices)) {
    return false;
  }
  entries_.resize(offset + lines.numbers.size());
  std::ranges::transform(lines.numbers, entries_.begin() + offset,
                         [](int32_t number) { return number - 1; });
  starts_.resize(starts_.size() + lines.size());
  std::ranges::transform(lines.ends, starts_.end() - lines.size(),
                         [=](uint16_t end) { return offset + end; });
  return true;
}

Vertex vertex_bound(std::span<const Edge> edges) {
  Vertex bound = 0;
  for (const auto [first, second] : edges) bound = std::max({bound, first + 1, second + 1});
  return bound;
}

}  // namespace tcsexam
