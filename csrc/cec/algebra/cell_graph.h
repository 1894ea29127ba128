// A structurally hashed graph in which exclusive-or and majority are cells of their own.
//
// Cells that read the same nodes form a group. A group with an exclusive-or and another cell is an
// adder: the first is its sum, and the other, in some polarity of the leaves, its carry.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "cec/block.h"
#include "circuit/aig.h"

namespace tcsexam::cec {

class PartsLog;

constexpr Literal kNoLiteral = UINT32_MAX;

// A carry is the AND of two leaves, or the majority of three.
enum class CellKind : uint8_t { kInput, kSum, kCarry };

struct Cell {
  CellKind kind = CellKind::kInput;
  uint8_t size = 0;
  std::array<Literal, 3> literals{};  // Ascending, in a graph.

  static Cell sum(Literal x, Literal y) { return {CellKind::kSum, 2, {x, y}}; }
  static Cell sum(Literal x, Literal y, Literal z) { return {CellKind::kSum, 3, {x, y, z}}; }
  static Cell both(Literal x, Literal y) { return {CellKind::kCarry, 2, {x, y}}; }
  static Cell majority(Literal x, Literal y, Literal z) { return {CellKind::kCarry, 3, {x, y, z}}; }

  std::span<const Literal> leaves() const { return {literals.data(), size}; }
  bool is_sum() const { return kind == CellKind::kSum; }
  bool is_carry() const { return kind == CellKind::kCarry; }
  // The default one would call memcmp.
  bool operator==(const Cell& other) const {
    return kind == other.kind && size == other.size && literals[0] == other.literals[0] &&
           literals[1] == other.literals[1] && literals[2] == other.literals[2];
  }

  template <typename Function>
  Cell mapped(Function function) const {
    Cell cell = *this;
    for (uint32_t index = 0; index < size; ++index)
      cell.literals[index] = function(literals[index]);
    return cell;
  }

  // `value` gives that of a leaf, as anything with bitwise operators.
  template <typename Function>
  auto evaluate(Function value) const {
    const auto x = value(literals[0]);
    const auto y = value(literals[1]);
    if (size == 2) return is_sum() ? x ^ y : x & y;
    const auto z = value(literals[2]);
    return is_sum() ? x ^ y ^ z : (x & y) | (z & (x | y));
  }
};

// For each node of one graph, its literal in another, or kNoLiteral.
struct Images : std::vector<Literal> {
  using vector::vector;

  Literal of(Literal literal) const {
    const Literal image = (*this)[node_of(literal)];
    return image == kNoLiteral ? image : image ^ is_negated(literal);
  }
  // Moves on to a third graph.
  void follow(const Images& next) {
    for (Literal& image : *this) image = image == kNoLiteral ? image : next.of(image);
  }
};

// Calls `visit` with equal literals: each node, and the first one that has the same class. A class
// is a literal of a graph with `num_classes` nodes, or kNoLiteral for none.
template <typename ClassOf, typename Visit>
void for_each_pair(uint32_t num_nodes, uint32_t num_classes, ClassOf class_of, Visit visit) {
  Images firsts(num_classes, kNoLiteral);
  for (uint32_t node = 0; node < num_nodes; ++node) {
    const Literal found = class_of(node);
    if (found == kNoLiteral) continue;
    if (firsts.of(found) == kNoLiteral) {
      firsts[node_of(found)] = literal_of(node, is_negated(found));
    } else {
      visit(literal_of(node), firsts.of(found));
    }
  }
}

// Node 0 is the constant false, the inputs follow, and then the cells in topological order.
class CellGraph {
 public:
  // With a log, each node has a name there. Inputs beyond the log's are copies of those.
  CellGraph(uint32_t num_inputs, size_t expected_cells, PartsLog* log);

  PartsLog* log() const { return log_; }
  // Without a log, it means nothing.
  Literal name(Literal literal) const {
    return log_ ? names_[node_of(literal)] ^ is_negated(literal) : literal;
  }
  Cell named(const Cell& cell) const {
    return cell.mapped([&](Literal leaf) { return name(leaf); });
  }

  uint32_t num_inputs() const { return num_inputs_; }
  uint32_t first_cell() const { return num_inputs_ + 1; }
  uint32_t num_nodes() const { return static_cast<uint32_t>(cells_.size()); }
  const Cell& operator[](uint32_t node) const { return cells_[node]; }

  // The leaves may be constant, repeated and in any order.
  Literal add(Cell cell);
  // The same, for a cell that the name `old` is defined as, but for leaves that are known equal.
  Literal add_copy(Cell cell, Literal old);
  std::optional<Literal> find(Cell cell) const;

  // A group is known by its lowest node. Its list ends with 0.
  uint32_t group_of(uint32_t node) const { return groups_[node]; }
  uint32_t next_in_group(uint32_t node) const { return next_in_group_[node]; }
  // Both are 0 if the node's group has none.
  uint32_t sum_beside(uint32_t node) const { return first_of_kind(node, CellKind::kSum); }
  uint32_t carry_beside(uint32_t node) const { return first_of_kind(node, CellKind::kCarry); }
  bool is_in_adder(uint32_t node) const { return sum_beside(node) && carry_beside(node); }

  // Images for a graph of `size` nodes with the same inputs, in which only those have one so far.
  Images images_of_inputs(size_t size) const;

  std::vector<Literal> outputs;  // Those of the first circuit and of the second, in turn.

 private:
  size_t slot_of(const Cell& cell) const;
  uint32_t find_in_group(uint32_t group, const Cell& cell) const;
  uint32_t first_of_kind(uint32_t node, CellKind kind) const;
  void grow_table();

  uint32_t num_inputs_;
  PartsLog* log_;
  std::vector<Literal> names_;
  std::vector<Cell> cells_;
  std::vector<uint32_t> groups_;
  std::vector<uint32_t> next_in_group_;
  std::vector<uint32_t> table_;  // Groups, by the nodes that they read.
};

// What the outputs need of `cells`, which stand for the nodes of `old` and read lower ones. Both
// functions move `images` on to their result. `name_of` is asked only with a log, and gives what
// add_copy() takes.
CellGraph graph_of(const CellGraph& old, std::span<const Cell> cells,
                   std::span<const Literal> outputs, Images& images,
                   const std::function<Literal(uint32_t)>& name_of = {});
CellGraph pruned(const CellGraph& graph, Images& images);

// The values of all nodes on seeded patterns.
class Signatures {
 public:
  explicit Signatures(const CellGraph& graph);

  Block of(Literal literal) const {
    return blocks_[node_of(literal)].negated_if(is_negated(literal));
  }
  // The same for a block and for its complement.
  static uint64_t key(const Block& block) { return block.negated_if(block.at(0)).hash(); }
  static bool is_constant(const Block& block) { return !block.negated_if(block.at(0)).any(); }

 private:
  std::vector<Block> blocks_;
};

}  // namespace tcsexam::cec
