#include "cec/algebra/recovery.h"

#include <algorithm>
#include <unordered_map>

#include "cec/parts_log.h"

namespace tcsexam::cec {
namespace {

constexpr size_t kMaxCuts = 16;
constexpr size_t kUsualCuts = 6;
constexpr uint64_t kTicksPerGate = 20;
constexpr std::array<uint8_t, 3> kLeafTables = {0xaa, 0xcc, 0xf0};

constexpr uint32_t kNoNode = UINT32_MAX;

struct Cut {
  std::array<uint32_t, 3> nodes;  // Ascending, and then kNoNode.
  uint16_t marks;                 // A bit for each node, by its number modulo 16.
  uint8_t size;
  uint8_t table;

  bool has_nodes_of(const Cut& other) const {
    return marks == other.marks && nodes[0] == other.nodes[0] && nodes[1] == other.nodes[1] &&
           nodes[2] == other.nodes[2];
  }
};

// False if the two have more than three nodes. Most such pairs show it by their marks.
bool join(const Cut& a, const Cut& b, Cut& cut) {
  cut.marks = a.marks | b.marks;
  uint32_t surplus = cut.marks;
  for (uint32_t count = 0; count < 3; ++count) surplus &= surplus - 1;
  if (surplus != 0) return false;
  uint32_t i = 0;
  uint32_t j = 0;
  cut.size = 0;
  for (uint32_t& node : cut.nodes) {
    const uint32_t x = a.nodes[i];
    const uint32_t y = b.nodes[j];
    node = std::min(x, y);
    cut.size += node != kNoNode;
    i += x <= y;
    j += y <= x;
  }
  return i >= a.size && j >= b.size;
}

// The table of `part` over the leaves of `whole`.
uint8_t widened(const Cut& part, const Cut& whole) {
  if (part.size == whole.size) return part.table;
  const auto table_of = [&](uint32_t leaf) {
    return kLeafTables[(part.nodes[leaf] > whole.nodes[0]) + (part.nodes[leaf] > whole.nodes[1])];
  };
  const auto row = [&](uint32_t minterm) { return -(part.table >> minterm & 1); };
  const uint8_t x = table_of(0);
  const uint8_t low = (~x & row(0)) | (x & row(1));
  if (part.size == 1) return low;
  const uint8_t high = (~x & row(2)) | (x & row(3));
  return (~table_of(1) & low) | (table_of(1) & high);
}

// A cell over the leaves 0, 1 and 2 of a cut, which the cut's node equals or negates.
struct Shape {
  Cell cell{};
  bool negated = false;
};

// By the size of the cut less two, and by its table.
using Shapes = std::array<std::array<Shape, 256>, 2>;

Shapes all_shapes() {
  Shapes shapes;
  const auto enter = [&](const Cell& cell) {
    const auto table = static_cast<uint8_t>(
        cell.evaluate([](Literal leaf) { return kLeafTables[node_of(leaf)] ^ -is_negated(leaf); }));
    shapes[cell.size - 2][table] = {cell, false};
    shapes[cell.size - 2][table ^ 0xff] = {cell, true};
  };
  enter(Cell::sum(0, 2));
  enter(Cell::sum(0, 2, 4));
  for (uint32_t signs = 0; signs < 4; ++signs) {
    enter(Cell::both(signs & 1, 2 + signs / 2));
    enter(Cell::majority(signs & 1, 2 + signs / 2, 4));
  }
  return shapes;
}

// One way to write a node.
struct Match {
  uint32_t node;
  Cell cell;
  bool negated;
};

class MatchFinder {
 public:
  explicit MatchFinder(const CellGraph& gates) : gates_(gates), starts_(2) {
    cuts_.reserve(kUsualCuts * gates.num_nodes());
    for (uint32_t node = 1; node < gates.first_cell(); ++node) add_cuts(node);
  }

  // In the order of the nodes. A node's first match is its own gate.
  std::vector<Match> find(Meter& meter) {
    static const Shapes shapes = all_shapes();
    std::vector<Match> matches;
    for (uint32_t node = gates_.first_cell(); node < gates_.num_nodes(); ++node) {
      meter.spend(kTicksPerGate);
      add_cuts(node);
      for (size_t index = starts_[node] + 1; index < cuts_.size(); ++index) {
        const Cut& cut = cuts_[index];
        if (cut.table == 0) false_gates_.try_emplace(node, cut);
        const auto& [cell, negated] = shapes[cut.size - 2][cut.table];
        if (cell.size == 0) continue;
        const auto placed = [&](Literal leaf) {
          return literal_of(cut.nodes[node_of(leaf)], is_negated(leaf));
        };
        matches.push_back({node, cell.mapped(placed), negated});
      }
    }
    return matches;
  }

  // Those that a cut shows to be false, after find().
  const std::unordered_map<uint32_t, Cut>& false_gates() const { return false_gates_; }

 private:
  // The node itself comes first, and then its own gate. Cuts of two leaves have room of their own.
  void add_cuts(uint32_t node) {
    const size_t start = cuts_.size();
    cuts_.push_back(
        {{node, kNoNode, kNoNode}, static_cast<uint16_t>(1 << node % 16), 1, kLeafTables[0]});
    const auto [left, right, none] = gates_[node].literals;
    for (size_t i = starts_[node_of(left)]; i < starts_[node_of(left) + 1]; ++i) {
      for (size_t j = starts_[node_of(right)]; j < starts_[node_of(right) + 1]; ++j) {
        Cut cut;
        if (!join(cuts_[i], cuts_[j], cut)) continue;
        if (cuts_.size() - start >= (cut.size == 3 ? kMaxCuts : 2 * kMaxCuts)) continue;
        const auto is_same = [&](const Cut& other) { return other.has_nodes_of(cut); };
        if (std::any_of(cuts_.begin() + start, cuts_.end(), is_same)) continue;
        cut.table = (widened(cuts_[i], cut) ^ -is_negated(left)) &
                    (widened(cuts_[j], cut) ^ -is_negated(right));
        cuts_.push_back(cut);
      }
    }
    starts_.push_back(cuts_.size());
  }

  const CellGraph& gates_;
  std::vector<Cut> cuts_;
  std::vector<size_t> starts_;  // By node.
  std::unordered_map<uint32_t, Cut> false_gates_;
};

// A whole adder is worth most, and a full one more than a half. A lone sum of three is worth less
// than one of two, whose inner sum may belong to a half adder.
int worth_of(const Cell& cell, bool is_in_adder) {
  if (cell.size == 3) return is_in_adder ? 5 : cell.is_sum() ? 1 : 4;
  return cell.is_sum() ? 3 : is_in_adder ? 2 : 0;
}

bool reads_only(const CellGraph& gates, uint32_t node, std::span<const Literal> leaves) {
  if (std::ranges::count(leaves, node, node_of) != 0) return true;
  return node >= gates.first_cell() && node > node_of(leaves[0]) &&
         std::ranges::all_of(gates[node].leaves(), [&](Literal leaf) {
           return reads_only(gates, node_of(leaf), leaves);
         });
}

// A name for the match's cell, which is proved to equal its node. A leaf may be computed from the
// lower ones, and the cut's table may rest on that. Then it is left out of the cut.
Literal proved_name(const CellGraph& gates, const Match& match, std::span<const Literal> leaves) {
  std::vector<Literal> cut;
  for (const Literal leaf : leaves) {
    if (cut.empty() || !reads_only(gates, node_of(leaf), cut)) cut.push_back(leaf);
  }
  for (Literal& leaf : cut) leaf = gates.name(leaf);
  const Literal name = gates.log()->name_of(gates.named(match.cell));
  gates.log()->by_enumeration(gates.name(literal_of(match.node, match.negated)), name, cut);
  return name;
}

}  // namespace

CellGraph without_false_gates(const CellGraph& gates, Images& images, Meter& meter) {
  MatchFinder finder(gates);
  finder.find(meter);
  const auto& false_gates = finder.false_gates();
  std::vector<Cell> cells(gates.num_nodes());
  for (uint32_t node = gates.first_cell(); node < gates.num_nodes(); ++node) {
    cells[node] = false_gates.contains(node) ? Cell::both(kFalse, kFalse) : gates[node];
  }
  return graph_of(gates, cells, gates.outputs, images, [&](uint32_t node) {
    if (!false_gates.contains(node)) return gates.name(literal_of(node));
    const Cut& cut = false_gates.at(node);
    std::vector<Literal> leaves;
    for (const uint32_t leaf : std::span(cut.nodes).first(cut.size))
      leaves.push_back(literal_of(leaf));
    return proved_name(gates, {node, cells[node], false}, leaves);
  });
}

CellGraph recover_cells(const CellGraph& gates, Images& images, Meter& meter) {
  const std::vector<Match> matches = MatchFinder(gates).find(meter);
  // All matches side by side, over the old nodes as inputs, to see which share their leaves.
  CellGraph all(gates.num_nodes() - 1, matches.size(), nullptr);
  std::vector<uint32_t> places;
  for (const Match& match : matches) places.push_back(node_of(all.add(match.cell)));

  std::vector<const Match*> chosen(gates.num_nodes());
  std::vector<int> worths(gates.num_nodes(), -1);
  for (size_t index = 0; index < matches.size(); ++index) {
    const Match& match = matches[index];
    const int worth = worth_of(match.cell, all.is_in_adder(places[index]));
    if (worth <= worths[match.node]) continue;
    worths[match.node] = worth;
    chosen[match.node] = &match;
  }

  // A cell cannot negate its result, so the readers of such a node do it.
  Images signs = gates.images_of_inputs(gates.num_nodes());
  std::vector<Cell> cells(gates.num_nodes());
  for (uint32_t node = gates.first_cell(); node < gates.num_nodes(); ++node) {
    signs[node] = literal_of(node, chosen[node]->negated);
    cells[node] = chosen[node]->cell.mapped([&](Literal leaf) { return signs.of(leaf); });
  }
  std::vector<Literal> outputs;
  for (const Literal output : gates.outputs) outputs.push_back(signs.of(output));
  images.follow(signs);
  return graph_of(gates, cells, outputs, images, [&](uint32_t node) {
    return proved_name(gates, *chosen[node], chosen[node]->cell.leaves());
  });
}

}  // namespace tcsexam::cec
