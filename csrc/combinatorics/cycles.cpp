// Each cycle is looked for from its lowest vertex, the root, among the vertices from the root on.
// While a breadth-first search from there meets no vertex twice, it has seen a tree. An edge within
// level d then closes a walk of 2d + 1 edges, and two edges to one new vertex close one of 2d + 2.
// Such a walk holds a cycle that is no longer, and a shortest cycle gives one from its own root.
#include "combinatorics/cycles.h"

#include <array>
#include <memory>
#include <utility>

#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr size_t kNeighboursAtOnce = 8;
constexpr size_t kAlwaysWideOrder = 1024;

class LevelSearch {
 public:
  LevelSearch(const SparseGraph& graph, Meter& meter)
      : graph_(graph), meter_(meter), marks_(graph.order), queue_(graph.order + 1) {}

  // The length of a closed walk below `limit` that holds a cycle, or else `limit`. Roots must rise.
  size_t shortest_from(uint32_t root, size_t limit) {
    const uint32_t seen = root + 1;
    marks_[root] = kRemoved;
    queue_[0] = root;
    size_t begin = 0;
    size_t end = 1;
    for (size_t depth = 0; begin < end && 2 * depth + 1 < limit; ++depth) {
      // Below depth 2 the parent is the root, which counts as removed.
      const size_t parents = depth >= 2 ? end - begin : 0;
      const auto [met, new_end] =
          2 * depth + 2 < limit ? expand<true>(begin, end, seen) : expand<false>(begin, end, seen);
      if (met != parents) {
        std::for_each(&queue_[end], &queue_[new_end], [&](uint32_t vertex) { marks_[vertex] = 0; });
        return 2 * depth + (expand<false>(begin, end, seen).met != parents ? 1 : 2);
      }
      begin = std::exchange(end, new_end);
    }
    return limit;
  }

  size_t steps() const { return steps_; }

 private:
  static constexpr uint32_t kRemoved = UINT32_MAX;

  struct Level {
    size_t met;  // Edges to vertices that were seen before.
    size_t end;
  };

  template <bool kGrow>
  Level expand(size_t begin, size_t end, uint32_t seen) {
    const uint32_t* const starts = graph_.starts.data();
    const uint32_t* const neighbours = graph_.neighbours.data();
    uint32_t* const marks = marks_.data();
    uint32_t* const queue = queue_.data();
    Level level{0, end};
    size_t steps = 0;
    for (size_t index = begin; index < end; ++index) {
      const uint32_t* slot = neighbours + starts[queue[index]];
      const uint32_t* const last = neighbours + starts[queue[index] + 1];
      for (steps += last - slot; slot != last; ++slot) {
        const uint32_t vertex = *slot;
        const uint32_t mark = marks[vertex];
        level.met += mark == seen;
        if constexpr (kGrow) {
          queue[level.end] = vertex;
          level.end += mark < seen;
          marks[vertex] = std::max(mark, seen);
        }
      }
    }
    meter_.spend(steps + 1);
    steps_ += steps;
    return level;
  }

  const SparseGraph& graph_;
  Meter& meter_;
  std::vector<uint32_t> marks_;
  BigVector<uint32_t> queue_;
  size_t steps_ = 0;
};

// The same search from 256 roots at once: each vertex has a bit for each root whose level it is in.
class WideSearch {
 public:
  static constexpr size_t kRoots = kBitLaneWords * kWordBits;

  WideSearch(const SparseGraph& graph, Meter& meter)
      : graph_(graph),
        meter_(meter),
        levels_(std::make_unique_for_overwrite<Roots[]>(2 * graph.order)),
        degree_(graph.is_regular() ? graph.degree(0) : 0) {}

  // For the roots from `first` on. The vertices before them are removed.
  size_t shortest_from(size_t first, size_t limit) {
    std::memset(levels_.get(), 0, 2 * graph_.order * sizeof(Roots));
    for (size_t root = first; root < std::min(first + kRoots, graph_.order); ++root) {
      levels_[root].lanes[(root - first) / kWordBits] = uint64_t{1} << root % kWordBits;
    }
    return with_best_kernel(meter_, [&](auto) {
      Roots* level = levels_.get();
      Roots* previous = level + graph_.order;
      for (size_t depth = 0; 2 * depth + 1 < limit; ++depth, std::swap(level, previous)) {
        const size_t extra = degree_ == 3   ? advance<3>(level, previous, first)
                             : degree_ == 4 ? advance<4>(level, previous, first)
                                            : advance<0>(level, previous, first);
        if (extra != 0) return 2 * depth + extra;
      }
      return limit;
    });
  }

 private:
  using Roots = AlignedBitLanes;

  // Puts the next level in place of the previous one. Returns 1 for an edge within the level, else
  // 2 for two edges to a new vertex, and else 0. kDegree is that of all vertices, or 0 for any.
  template <size_t kDegree>
  size_t advance(const Roots* level, Roots* previous, size_t first) {
    const uint32_t* const starts = graph_.starts.data();
    const uint32_t* const neighbours = graph_.neighbours.data();
    const size_t order = graph_.order;
    meter_.spend(starts[order] - starts[first]);
    BitLanes odd = {};
    BitLanes even = {};
#pragma GCC unroll 2
    for (size_t vertex = first; vertex < order; ++vertex) {
      BitLanes once = {};
      BitLanes twice = {};
      const size_t start = kDegree != 0 ? vertex * kDegree : starts[vertex];
      const size_t degree = kDegree != 0 ? kDegree : starts[vertex + 1] - start;
      for (size_t slot = 0; slot < degree; ++slot) {
        const BitLanes arriving = level[neighbours[start + slot]].lanes;
        twice |= once & arriving;
        once |= arriving;
      }
      odd |= once & level[vertex].lanes;
      even |= twice & ~previous[vertex].lanes;
      previous[vertex].lanes = once & ~previous[vertex].lanes;
    }
    return any_bit(odd) ? 1 : 2 * any_bit(even);
  }

  const SparseGraph& graph_;
  Meter& meter_;
  std::unique_ptr<Roots[]> levels_;
  size_t degree_;  // 0 unless the graph is regular.
};

// Walks along paths from the root, and leaves one as soon as it is too far out to return in time.
class CycleLister {
 public:
  CycleLister(const SparseGraph& graph, size_t least, Meter& meter)
      : graph_(graph), least_(least), meter_(meter), distances_(graph.order, kFar) {}

  void list_from(uint32_t root, Violations& found) {
    measure_distances(root);
    enter(root);
    while (!path_.empty() && !found.full()) {
      meter_.spend(4);
      const size_t vertex = path_.back();
      if (steps_.back().slot == graph_.starts[vertex + 1]) {
        distances_[vertex] = steps_.back().distance;
        path_.pop_back();
        steps_.pop_back();
        continue;
      }
      const uint32_t next = graph_.neighbours[steps_.back().slot++];
      if (next == root && path_.size() >= 3 && path_[1] < path_.back()) {
        found.add_range(path_.data(), path_.size());
      } else if (distances_[next] != kFar && path_.size() + distances_[next] < least_) {
        enter(next);
      }
    }
    for (const uint32_t vertex : ball_) distances_[vertex] = kFar;
  }

 private:
  static constexpr uint32_t kFar = UINT32_MAX;

  struct Step {
    uint32_t slot;
    uint32_t distance;  // Kept here while the vertex is on the path, and so counts as far.
  };

  void enter(uint32_t vertex) {
    path_.push_back(vertex);
    steps_.push_back({graph_.starts[vertex], std::exchange(distances_[vertex], kFar)});
  }

  void measure_distances(uint32_t root) {
    ball_.assign(1, root);
    distances_[root] = 0;
    for (size_t index = 0; index < ball_.size(); ++index) {
      const uint32_t vertex = ball_[index];
      if (2 * (size_t{distances_[vertex]} + 1) >= least_) break;
      meter_.spend(graph_.degree(vertex));
      for (uint32_t slot = graph_.starts[vertex]; slot < graph_.starts[vertex + 1]; ++slot) {
        const uint32_t next = graph_.neighbours[slot];
        if (next < root || distances_[next] != kFar) continue;
        distances_[next] = distances_[vertex] + 1;
        ball_.push_back(next);
      }
    }
  }

  const SparseGraph& graph_;
  size_t least_;
  Meter& meter_;
  std::vector<uint32_t> distances_;
  std::vector<uint32_t> ball_;
  std::vector<int64_t> path_;
  std::vector<Step> steps_;
};

// There is no cycle of 3 or 4 just if the walks of one and two edges from each vertex end at
// different places, apart from those that return. kStride is the words of a row, or 0 where that
// is known only at run time.
template <size_t kStride>
bool walks_meet(const BitMatrix& graph, Meter& meter) {
  return with_best_kernel(meter, [&](auto) {
    constexpr size_t kWords = std::max<size_t>(kStride, 1);
    const size_t stride = kStride != 0 ? kStride : graph.stride;
    size_t places = 0;
    size_t walks = 0;
    for (size_t vertex = 0; vertex < graph.rows; ++vertex) {
      const uint64_t* row = graph.row(vertex);
      size_t degree = 0;
      for (size_t word = 0; word < stride; ++word) degree += std::popcount(row[word]);
      walks += degree * degree + (degree != 0);
      meter.spend((degree + stride) * stride);
      for (size_t first = 0; first < stride; first += kWords) {
        std::array<uint64_t, kWords> reached;
        std::copy_n(row + first, kWords, reached.begin());
        for (size_t part = 0; part < stride; ++part) {
          // A fixed number at a time, with the first one repeated, spares mispredicted branches.
          const uint64_t* rows = graph.row(part * kWordBits) + first;
          for (uint64_t left = row[part]; left != 0;) {
            for (size_t turn = 0; turn < kNeighboursAtOnce; ++turn, left &= left - 1) {
              const uint64_t* further =
                  rows + __builtin_ctzll(left | (row[part] & -uint64_t{left == 0})) * stride;
              for (size_t word = 0; word < kWords; ++word) reached[word] |= further[word];
            }
          }
        }
        for (const uint64_t word : reached) places += std::popcount(word);
      }
    }
    return places != walks;
  });
}

// The same for rows of two words, an edge at a time.
bool walks_meet_along(const BitMatrix& graph, const BigVector<int64_t>& ends, Meter& meter) {
  using TwoWords = uint64_t __attribute__((vector_size(2 * sizeof(uint64_t))));
  using Row = Unaligned<TwoWords>;
  std::vector<uint64_t> reached = graph.words;
  return with_best_kernel(meter, [&](auto) {
    const Row* const rows = &Row::at(graph.words.data());
    Row* const targets = &Row::at(reached.data());
    for (const int64_t *end = ends.data(), *last = end + ends.size(); end != last; end += 2) {
      const int64_t one = end[0];
      const int64_t other = end[1];
      targets[one].lanes |= rows[other].lanes;
      targets[other].lanes |= rows[one].lanes;
    }
    size_t places = 0;
    size_t walks = 0;
    for (size_t word = 0; word < reached.size(); word += 2) {
      const size_t degree = std::popcount(graph.words[word]) + std::popcount(graph.words[word + 1]);
      walks += degree * degree + (degree != 0);
      places += std::popcount(reached[word]) + std::popcount(reached[word + 1]);
    }
    return places != walks;
  });
}

}  // namespace

size_t girth(const SparseGraph& graph, size_t least, Meter& meter) {
  const size_t none = graph.order + 1;
  const size_t enough = std::min(least, none);
  size_t shortest = none;
  // With three neighbours on average there is a short cycle, so a small graph takes few wide steps.
  bool goes_wide = graph.order <= kAlwaysWideOrder && graph.neighbours.size() >= 3 * graph.order;
  if (!goes_wide) {
    LevelSearch search(graph, meter);
    shortest = search.shortest_from(0, none);
    // The first root shows how much of the graph a search meets, and so which kind is cheaper.
    goes_wide = graph.neighbours.size() * shortest < search.steps() * WideSearch::kRoots / 2;
    for (uint32_t root = 1; !goes_wide && root < graph.order && shortest >= enough; ++root) {
      shortest = search.shortest_from(root, shortest);
    }
  }
  if (goes_wide) {
    WideSearch wide(graph, meter);
    for (size_t root = 0; root < graph.order && shortest >= enough; root += WideSearch::kRoots) {
      shortest = wide.shortest_from(root, shortest);
    }
  }
  return shortest == none ? 0 : shortest;
}

void find_short_cycles(const SparseGraph& graph, size_t least, Violations& found, Meter& meter) {
  LevelSearch search(graph, meter);
  CycleLister lister(graph, least, meter);
  for (uint32_t root = 0; root < graph.order && !found.full(); ++root) {
    if (search.shortest_from(root, least) < least) lister.list_from(root, found);
  }
}

bool has_triangle_or_square(const BitMatrix& graph, const BigVector<int64_t>& ends, Meter& meter) {
  if (graph.stride == 2 && !ends.empty()) return walks_meet_along(graph, ends, meter);
  return graph.stride == 2 ? walks_meet<2>(graph, meter) : walks_meet<0>(graph, meter);
}

}  // namespace tcsexam
