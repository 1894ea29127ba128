#include "cec/algebra/columns.h"

#include <algorithm>
#include <numeric>

namespace tcsexam::cec {
namespace {

// The columns of every node, made in the order of the nodes.
class ColumnFinder {
 public:
  explicit ColumnFinder(const CellGraph& graph) : graph_(graph), starts_(graph.first_cell() + 1) {}

  std::span<const Column> next() {
    const auto node = static_cast<uint32_t>(starts_.size() - 1);
    const Cell& cell = graph_[node];
    if (cell.is_sum()) {
      add_leaves(cell);
      // An incrementer adds the carry to the sum of a block that took none.
      for (const Literal leaf : cell.leaves()) {
        const Cell& below = graph_[node_of(leaf)];
        if (cell.size == 2 && below.is_sum() && below.size == 3) add_leaves(below);
      }
    } else if (cell.size == 2) {
      add_choice(cell);
    }
    starts_.push_back(columns_.size());
    return of(node);
  }

 private:
  std::span<const Column> of(uint32_t node) const {
    return std::span(columns_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }

  Column column_summed_by(uint32_t node) const {
    const Cell& cell = graph_[node];
    if (cell.is_sum() && cell.size == 2) return {cell.literals[0], cell.literals[1]};
    return {literal_of(node), kFalse};
  }

  void add_leaves(const Cell& sum) {
    const auto [x, y, z] = sum.literals;
    if (sum.size == 3) {
      columns_.insert(columns_.end(), {{x, y}, {x, z}, {y, z}});
    } else {
      columns_.insert(columns_.end(), {column_summed_by(node_of(x)), column_summed_by(node_of(y))});
    }
  }

  // A choice between two sums, as in a carry-select adder, has the columns that they share. It
  // reaches each through at most one more gate.
  void add_choice(const Cell& cell) {
    const uint32_t left = node_of(cell.literals[0]);
    const uint32_t right = node_of(cell.literals[1]);
    gather(left, right, left_);
    gather(right, left, right_);
    std::erase_if(left_, [&](Column column) { return std::ranges::count(right_, column) == 0; });
    std::ranges::sort(left_);
    std::ranges::unique_copy(left_, std::back_inserter(columns_));
  }

  // Leaves out the select, which the other half reads in the opposite polarity.
  void gather(uint32_t half, uint32_t other_half, std::vector<Column>& found) const {
    found.assign(of(half).begin(), of(half).end());
    const Cell& cell = graph_[half];
    if (!cell.is_carry() || cell.size != 2) return;
    for (const Literal leaf : cell.leaves()) {
      if (std::ranges::count(graph_[other_half].leaves(), leaf ^ 1) != 0) continue;
      found.insert(found.end(), of(node_of(leaf)).begin(), of(node_of(leaf)).end());
      found.push_back(column_summed_by(node_of(leaf)));
    }
  }

  const CellGraph& graph_;
  std::vector<Column> columns_;
  std::vector<size_t> starts_;
  std::vector<Column> left_;
  std::vector<Column> right_;
};

}  // namespace

ColumnIndex::ColumnIndex(const CellGraph& graph, const Signatures& signatures)
    : starts_(graph.num_nodes() + 1) {
  std::vector<Guess> guesses;
  // Very many nodes of a wide adder look constant. Its carry out is one that goes on into a sum.
  std::vector<bool> is_added(graph.num_nodes());
  for (const Literal output : graph.outputs) is_added[node_of(output)] = true;
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    for (const Literal leaf : graph[node].leaves()) {
      if (graph[node].is_sum()) is_added[node_of(leaf)] = true;
    }
  }
  ColumnFinder finder(graph);
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    const Block values = signatures.of(literal_of(node));
    if (is_added[node] || !Signatures::is_constant(values))
      guesses.push_back({Signatures::key(values), node, {}});
    for (const Column column : finder.next()) {
      const Block carry = values ^ signatures.of(column.x) ^ signatures.of(column.y);
      guesses.push_back({Signatures::key(carry), node, column});
    }
  }
  for (const Guess& guess : guesses) ++starts_[bucket_of(guess.key)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  guesses_.resize(guesses.size());
  for (const Guess& guess : guesses) guesses_[--starts_[bucket_of(guess.key)]] = guess;
  for (size_t bucket = 0; bucket + 1 < starts_.size(); ++bucket) {
    std::sort(guesses_.begin() + starts_[bucket], guesses_.begin() + starts_[bucket + 1]);
  }
}

std::span<const ColumnIndex::Guess> ColumnIndex::with_carry(const Block& carry) const {
  const uint64_t key = Signatures::key(carry);
  const size_t bucket = bucket_of(key);
  const std::span all(guesses_.begin() + starts_[bucket], guesses_.begin() + starts_[bucket + 1]);
  return std::ranges::equal_range(all, key, {}, &Guess::key);
}

}  // namespace tcsexam::cec
