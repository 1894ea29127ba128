#include "graph/adjacency.h"

#include <algorithm>

namespace tcsexam {

Adjacency::Adjacency(std::span<const Edge> edges, Listing listing) {
  const auto fill = [&](size_t num_entries, auto for_each_arc) {
    Vertex rows = 0;
    for_each_arc([&](Vertex row, Vertex) { rows = std::max(rows, row + 1); });
    *this = Adjacency(rows, num_entries, for_each_arc);
  };
  if (listing == Listing::kAtLower) {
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

}  // namespace tcsexam
