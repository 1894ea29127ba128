#include "cec/algebra/compressors.h"

#include <algorithm>
#include <unordered_map>

#include "cec/parts_log.h"
#include "circuit/word_table.h"

namespace tcsexam::cec {
namespace {

constexpr size_t kMaxBits = 5;
constexpr uint32_t kMaxCellsDeep = 5;
constexpr size_t kNodesTried = 8;
constexpr uint64_t kTicksPerTree = 10;

using Nodes = std::vector<uint32_t>;

// In place of a node. The first leaf of `cell` is a constant, and stands for `first` in that
// polarity.
struct Replacement {
  Cell first;
  Cell cell;
  bool negated = false;
  Nodes bits;  // On all values of these, the two are equal.
};

class CompressorFinder {
 public:
  CompressorFinder(const CellGraph& graph, const Nodes& lone_carries, Meter& meter)
      : graph_(graph), meter_(meter), signatures_(graph) {
    for (const uint32_t carry : lone_carries) {
      carries_.emplace(node_of(graph[carry].leaves().back()), carry);
    }
    for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
      if (graph[node].is_carry())
        nodes_.emplace_back(Signatures::key(signatures_.of(literal_of(node))), node);
    }
    std::ranges::sort(nodes_);
  }

  std::unordered_map<uint32_t, Replacement> find() && {
    for (uint32_t node = graph_.first_cell(); node < graph_.num_nodes(); ++node) {
      if (graph_[node].is_sum()) search(node, {node}, 0);
    }
    return std::move(replacements_);
  }

 private:
  // Tries every tree of sums below `sum` that opens further bits from `place` on.
  bool search(uint32_t sum, const Nodes& bits, size_t place) {
    meter_.spend(kTicksPerTree);
    if (bits.size() > 3 && split(sum, bits)) return true;
    for (; place < bits.size(); ++place) {
      const Cell& cell = graph_[bits[place]];
      if (!cell.is_sum() || bits.size() - 1 + cell.size > kMaxBits) continue;
      Nodes opened = bits;
      opened.erase(opened.begin() + place);
      for (const Literal leaf : cell.leaves()) opened.push_back(node_of(leaf));
      if (search(sum, opened, place)) return true;
    }
    return false;
  }

  bool split(uint32_t sum, const Nodes& bits) {
    for (const uint32_t bit : bits) {
      for (auto [entry, end] = carries_.equal_range(bit); entry != end; ++entry) {
        const Cell& carry = graph_[entry->second];
        Nodes rest = bits;
        for (const Literal leaf : carry.leaves()) std::erase(rest, node_of(leaf));
        if (rest.size() + carry.size != bits.size() || rest.size() > 2) continue;
        if (split(sum, bits, carry, rest)) return true;
      }
    }
    return false;
  }

  // The second adder reads the first one's sum and the `rest`. Its carry has to exist.
  bool split(uint32_t sum, const Nodes& bits, const Cell& carry, const Nodes& rest) {
    const Cell first{CellKind::kSum, carry.size, carry.literals};
    Cell second{CellKind::kSum, static_cast<uint8_t>(rest.size() + 1)};
    for (size_t index = 0; index < rest.size(); ++index) {
      second.literals[index + 1] = literal_of(rest[index]);
    }
    const auto table = [&](Literal leaf) { return *table_of(leaf, bits, 0); };
    const auto values = [&](Literal leaf) { return signatures_.of(leaf); };
    const auto replaces = [&](uint32_t node, const Cell& cell) {
      const std::optional<WordTable> own = table_of(literal_of(node), bits, 0);
      const WordTable other = evaluate(first, cell, table);
      if (!own || (*own != other && *own != ~other) || node <= std::ranges::max(bits)) return false;
      replacements_[node] = {first, cell, *own != other, bits};
      return true;
    };
    bool has_carry = false;
    for (uint32_t signs = 0; signs < 4; ++signs) {
      Cell cell{CellKind::kCarry, second.size, second.literals};
      cell.literals[0] ^= signs & 1;
      cell.literals[1] ^= signs / 2;
      const uint64_t key = Signatures::key(evaluate(first, cell, values));
      // A rare carry looks like many nodes, of which only those near the sum are tried.
      const size_t middle = std::ranges::lower_bound(nodes_, std::pair(key, sum)) - nodes_.begin();
      const size_t end = std::min(middle + kNodesTried, nodes_.size());
      for (size_t index = middle - std::min(middle, kNodesTried); index < end; ++index) {
        if (nodes_[index].first != key) continue;
        meter_.spend(kTicksPerTree);
        has_carry |= replaces(nodes_[index].second, cell);
      }
    }
    return has_carry && replaces(sum, second);
  }

  template <typename Function>
  static auto evaluate(const Cell& first, const Cell& cell, Function value)
      -> decltype(value(kFalse)) {
    return cell.evaluate([&](Literal leaf) {
      return node_of(leaf) == 0 ? first.evaluate(value) ^ value(leaf) : value(leaf);
    });
  }

  // Empty if the literal reads more than the bits.
  std::optional<WordTable> table_of(Literal literal, const Nodes& bits, uint32_t depth) const {
    const uint32_t node = node_of(literal);
    if (node == 0) return constant_table(is_negated(literal));
    if (const auto bit = std::ranges::find(bits, node); bit != bits.end()) {
      return negated_if(is_negated(literal), kWordInputs[bit - bits.begin()]);
    }
    if (node < graph_.first_cell() || depth == kMaxCellsDeep) return std::nullopt;
    bool escapes = false;
    const WordTable table = graph_[node].evaluate([&](Literal leaf) {
      const auto below = escapes ? std::nullopt : table_of(leaf, bits, depth + 1);
      escapes = !below;
      return below.value_or(0);
    });
    return escapes ? std::nullopt : std::optional(negated_if(is_negated(literal), table));
  }

  const CellGraph& graph_;
  Meter& meter_;
  const Signatures signatures_;
  std::unordered_multimap<uint32_t, uint32_t> carries_;  // The lone ones, by their last leaf.
  std::vector<std::pair<uint64_t, uint32_t>> nodes_;     // All carries, sorted by signature.
  std::unordered_map<uint32_t, Replacement> replacements_;
};

// Majorities that are added up, but have no sum beside them.
Nodes lone_carries(const CellGraph& graph) {
  std::vector<bool> is_added(graph.num_nodes());
  Nodes carries;
  for (uint32_t node = graph.num_nodes() - 1; node >= graph.first_cell(); --node) {
    const Cell& cell = graph[node];
    if (cell.size == 3 && is_added[node] && graph.sum_beside(node) == 0) carries.push_back(node);
    for (const Literal leaf : cell.leaves()) {
      if (cell.is_sum()) is_added[node_of(leaf)] = true;
    }
  }
  return carries;
}

}  // namespace

CellGraph with_compressors_split(CellGraph graph, Images& images, Meter& meter) {
  const Nodes carries = lone_carries(graph);
  if (carries.empty()) return graph;
  const auto replacements = CompressorFinder(graph, carries, meter).find();
  if (replacements.empty()) return graph;
  CellGraph copy(graph.num_inputs(), graph.num_nodes(), graph.log());
  Images moved = copy.images_of_inputs(graph.num_nodes());
  const auto image = [&](Literal leaf) { return moved.of(leaf); };
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    const auto entry = replacements.find(node);
    if (entry == replacements.end()) {
      moved[node] = copy.add_copy(graph[node].mapped(image), graph.name(literal_of(node)));
      continue;
    }
    const auto& [first, second, negated, bits] = entry->second;
    Literal first_name = kFalse;
    Literal name = kFalse;
    if (PartsLog* log = graph.log()) {
      Cell named = graph.named(second);
      named.literals[0] ^= first_name = log->fresh(graph.named(first));
      std::vector<Literal> cut;
      for (const uint32_t bit : bits) cut.push_back(graph.name(literal_of(bit)));
      log->by_enumeration(graph.name(literal_of(node, negated)), name = log->fresh(named), cut);
    }
    Cell cell = second.mapped(image);
    cell.literals[0] ^= copy.add_copy(first.mapped(image), first_name);
    moved[node] = copy.add_copy(cell, name) ^ negated;
  }
  for (const Literal output : graph.outputs) copy.outputs.push_back(moved.of(output));
  images.follow(moved);
  return pruned(copy, images);
}

}  // namespace tcsexam::cec
