#include "cec/algebra/cell_graph.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "cec/parts_log.h"
#include "cec/patterns.h"

namespace tcsexam::cec {
namespace {

// Either a literal that the cell comes down to, or the one way to write it.
struct NormalForm {
  Cell cell{};
  Literal literal = kNoLiteral;
  bool negated = false;
};

NormalForm normal_sum(const Cell& given) {
  NormalForm form{.cell = {CellKind::kSum}};
  auto& [kind, size, literals] = form.cell;
  for (const Literal leaf : given.leaves()) {
    form.negated ^= is_negated(leaf);
    if (node_of(leaf) == 0) continue;
    if (size > 0 && literals[size - 1] == (leaf & ~1u)) {
      literals[--size] = 0;
    } else {
      literals[size++] = leaf & ~1u;
    }
  }
  if (size < 2) form.literal = literals[0] ^ form.negated;
  return form;
}

NormalForm normal_and(Literal low, Literal high, bool negated = false) {
  if (low == kFalse || low == (high ^ 1)) return {.literal = kFalse ^ negated};
  if (low == kTrue || low == high) return {.literal = high ^ negated};
  return {.cell = Cell::both(low, high), .negated = negated};
}

NormalForm normal_form(Cell cell) {
  auto& [x, y, z] = cell.literals;
  if (x > y) std::swap(x, y);
  if (cell.size == 3 && y > z) std::swap(y, z);
  if (x > y) std::swap(x, y);
  if (cell.is_sum()) return normal_sum(cell);
  if (cell.size == 2) return normal_and(x, y);
  if (node_of(x) == node_of(y)) return {.literal = x == y ? x : z};
  if (node_of(y) == node_of(z)) return {.literal = y == z ? y : x};
  const bool flip = is_negated(x);
  if (node_of(x) == 0) return normal_and(y ^ flip, z ^ flip, flip);
  return {.cell = Cell::majority(x ^ flip, y ^ flip, z ^ flip), .negated = flip};
}

bool read_the_same_nodes(const Cell& a, const Cell& b) {
  const auto &x = a.literals, &y = b.literals;
  return ((x[0] ^ y[0]) | (x[1] ^ y[1]) | (x[2] ^ y[2])) <= 1;
}

}  // namespace

CellGraph::CellGraph(uint32_t num_inputs, size_t expected_cells, PartsLog* log)
    : num_inputs_(num_inputs),
      log_(log),
      cells_(first_cell()),
      groups_(first_cell()),
      next_in_group_(first_cell()),
      table_(std::bit_ceil(2 * expected_cells + 2)) {
  cells_.reserve(first_cell() + expected_cells);
  for (uint32_t node = 0; log && node < first_cell(); ++node) {
    names_.push_back(literal_of(node > log->num_inputs() ? node - log->num_inputs() : node));
  }
}

Literal CellGraph::add(Cell given) {
  const auto [cell, literal, negated] = normal_form(given);
  if (literal != kNoLiteral) return literal;
  if (2 * size_t{num_nodes() - num_inputs_} > table_.size()) grow_table();
  uint32_t& group = table_[slot_of(cell)];
  if (const uint32_t twin = find_in_group(group, cell)) return literal_of(twin, negated);
  const uint32_t node = num_nodes();
  next_in_group_.push_back(group ? std::exchange(next_in_group_[group], node) : 0);
  if (group == 0) group = node;
  groups_.push_back(group);
  cells_.push_back(cell);
  if (log_) names_.push_back(log_->name_of(named(cell)));
  return literal_of(node, negated);
}

Literal CellGraph::add_copy(Cell cell, Literal old) {
  const Literal literal = add(cell);
  if (log_) log_->by_congruence(old, name(literal));
  return literal;
}

std::optional<Literal> CellGraph::find(Cell given) const {
  const auto [cell, literal, negated] = normal_form(given);
  if (literal != kNoLiteral) return literal;
  const uint32_t node = find_in_group(table_[slot_of(cell)], cell);
  return node ? std::optional(literal_of(node, negated)) : std::nullopt;
}

Images CellGraph::images_of_inputs(size_t size) const {
  Images images(size, kNoLiteral);
  for (uint32_t node = 0; node < first_cell(); ++node) images[node] = literal_of(node);
  return images;
}

size_t CellGraph::slot_of(const Cell& cell) const {
  const auto [x, y, z] = cell.literals;
  const uint64_t key = uint64_t{node_of(x)} << 32 | node_of(y);
  for (size_t place = Block::mix(key, 0x9E3779B97F4A7C15 + node_of(z));; ++place) {
    const size_t slot = place & (table_.size() - 1);
    if (table_[slot] == 0 || read_the_same_nodes(cells_[table_[slot]], cell)) return slot;
  }
}

uint32_t CellGraph::find_in_group(uint32_t group, const Cell& cell) const {
  while (group && cells_[group] != cell) group = next_in_group_[group];
  return group;
}

uint32_t CellGraph::first_of_kind(uint32_t node, CellKind kind) const {
  node = groups_[node];
  while (node && cells_[node].kind != kind) node = next_in_group_[node];
  return node;
}

void CellGraph::grow_table() {
  table_.assign(2 * table_.size(), 0);
  for (uint32_t node = first_cell(); node < num_nodes(); ++node) {
    if (groups_[node] == node) table_[slot_of(cells_[node])] = node;
  }
}

CellGraph graph_of(const CellGraph& old, std::span<const Cell> cells,
                   std::span<const Literal> outputs, Images& images,
                   const std::function<Literal(uint32_t)>& name_of) {
  const uint32_t num_inputs = old.num_inputs();
  std::vector<bool> is_needed(cells.size());
  size_t num_needed = 0;
  for (const Literal output : outputs) is_needed[node_of(output)] = true;
  for (size_t node = cells.size() - 1; node > num_inputs; --node) {
    if (!is_needed[node]) continue;
    ++num_needed;
    for (const Literal leaf : cells[node].leaves()) is_needed[node_of(leaf)] = true;
  }
  CellGraph graph(num_inputs, num_needed, old.log());
  Images moved = graph.images_of_inputs(cells.size());
  for (uint32_t node = graph.first_cell(); node < cells.size(); ++node) {
    if (!is_needed[node]) continue;
    const Literal name = old.log() && name_of ? name_of(node) : old.name(literal_of(node));
    moved[node] =
        graph.add_copy(cells[node].mapped([&](Literal leaf) { return moved.of(leaf); }), name);
  }
  for (const Literal output : outputs) graph.outputs.push_back(moved.of(output));
  images.follow(moved);
  return graph;
}

CellGraph pruned(const CellGraph& graph, Images& images) {
  return graph_of(graph, {&graph[0], graph.num_nodes()}, graph.outputs, images);
}

Signatures::Signatures(const CellGraph& graph) : blocks_(graph.num_nodes(), Block::filled(false)) {
  fill_random({blocks_.data() + 1, graph.num_inputs()}, 0);
  for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
    blocks_[node] = graph[node].evaluate([&](Literal leaf) { return of(leaf); });
  }
}

}  // namespace tcsexam::cec
