// A clique is grown in rising order of its vertices. Its candidates are the later vertices that are
// joined to all of it, and it is dropped when they are too few. That is the only pruning, so no
// clique is missed.
//
// A depth-first search spends most of its time on mispredicted branches. So graphs that fit one
// word are first screened by a search that takes whole lists of candidate sets a step at a time,
// with no branch on the data. It knows no vertices, so the depth-first search names the culprit.
#include "combinatorics/cliques.h"

#include <utility>

#include "base/big_vector.h"
#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr size_t kMaxScreenedSize = 24;
constexpr size_t kListLength = 256;

struct List {
  uint64_t* sets;
  size_t count;
};

// Splits each set on its lowest vertex. The set without it stays in `parents`, and its neighbours
// in the set go to `children`; either only if it can still hold the `needed` vertices.
void peel(const uint64_t* neighbours, List& parents, List& children, int needed) {
  uint64_t* const sets = parents.sets;
  uint64_t* const offspring = children.sets;
  const size_t count = parents.count;
  size_t kept = 0;
  size_t born = children.count;
  for (size_t index = 0; index < count; ++index) {
    const uint64_t set = sets[index];
    const uint64_t rest = set & (set - 1);
    const uint64_t child = set & neighbours[__builtin_ctzll(set)];
    sets[kept] = rest;
    kept += std::popcount(rest) >= needed;
    offspring[born] = child;
    born += std::popcount(child) >= needed - 1;
  }
  parents.count = kept;
  children.count = born;
}

// The number of cliques, or any number from `enough` up to that.
uint64_t count_in_one_word(const BitMatrix& graph, size_t size, uint64_t enough, Meter& meter) {
  // A list takes in fewer than kListLength sets and then all the children of the list above it.
  BigVector<uint64_t> memory(kListLength * size * (size + 1) / 2);
  List lists[kMaxScreenedSize];
  for (size_t depth = 0; depth < size; ++depth) {
    lists[depth] = {memory.data() + kListLength * depth * (depth + 1) / 2, 0};
  }
  lists[0].sets[lists[0].count++] = low_bits(graph.rows);

  return with_best_kernel(meter, [&](auto) {
    uint64_t total = 0;
    size_t top = 0;  // The lists above this one are empty for good.
    for (size_t depth = 0; top < size && total < enough;) {
      List& list = lists[depth];
      if (depth + 1 == size) {
        for (; list.count != 0; --list.count) total += std::popcount(list.sets[list.count - 1]);
      }
      if (list.count == 0) {
        depth = depth == top ? ++top : depth - 1;
        continue;
      }
      meter.spend(list.count);
      peel(graph.words.data(), list, lists[depth + 1], size - depth);
      depth += lists[depth + 1].count >= kListLength;
    }
    return total;
  });
}

// kStride is the words of a row, or 0 where that is known only at run time.
template <size_t kStride>
void search(const BitMatrix& graph, size_t size, Violations& found, Meter& meter) {
  const size_t stride = kStride != 0 ? kStride : graph.stride;
  BigVector<uint64_t> candidates((size + 1) * stride);
  BigVector<size_t> num_candidates(size + 1);
  BigVector<int64_t> clique(size);
  for (size_t word = 0; word < stride; ++word) {
    candidates[word] = low_bits(graph.rows - word * kWordBits);
  }
  num_candidates[0] = graph.rows;

  with_best_kernel(meter, [&](auto) {
    for (size_t depth = 0;;) {
      if (num_candidates[depth] < size - depth) {
        if (depth-- == 0) return;
        continue;
      }
      meter.spend(4 + stride);
      uint64_t* set = &candidates[depth * stride];
      size_t word = 0;
      while (kStride != 1 && set[word] == 0) ++word;
      clique[depth] = word * kWordBits + std::countr_zero(set[word]);
      set[word] &= set[word] - 1;
      --num_candidates[depth];
      if (depth + 1 == size) {
        found.add_range(clique.data(), size);
        if (found.add_unnamed(std::exchange(num_candidates[depth], 0))) return;
        continue;
      }
      const uint64_t* neighbours = graph.row(clique[depth]);
      size_t count = 0;
      for (word = 0; word < stride; ++word) {
        count += std::popcount(set[stride + word] = set[word] & neighbours[word]);
      }
      num_candidates[++depth] = count;
    }
  });
}

}  // namespace

void find_cliques(const BitMatrix& graph, size_t size, Violations& found, Meter& meter) {
  if (size > graph.rows || found.full()) return;
  if (graph.stride == 2) return search<2>(graph, size, found, meter);
  if (graph.stride > 2 || size > kMaxScreenedSize) return search<0>(graph, size, found, meter);

  uint64_t count = count_in_one_word(graph, size, found.cap - found.count, meter);
  if (count != 0 && found.count == 0) {
    Violations first;
    search<1>(graph, size, first, meter);
    found.culprit = std::move(first.culprit);
  }
  found.add_unnamed(count);
}

}  // namespace tcsexam
