#include "cec/rewriter.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "cec/block.h"

namespace tcsexam::cec {
namespace {

constexpr uint32_t kGatesPerFirstPlace = 3;  // Of the table, which most gates never reach.

}  // namespace

Rewriter::Rewriter(const Network& source, Certificate* certificate)
    : source_(source),
      certificate_(certificate),
      images_(source.num_nodes()),
      owners_(source.first_gate()),
      table_(std::bit_ceil(size_t{source.num_gates()} / kGatesPerFirstPlace + 2)) {
  const uint32_t first_gate = source.first_gate();
  target_.num_inputs = source.num_inputs;
  const auto prepare = [&](auto& array, auto value) {
    array.reserve(source.num_nodes());
    array.resize(first_gate, value);
  };
  prepare(target_.gates, Gate{kFalse, kFalse});
  prepare(target_.sides, kBothSides);
  prepare(target_.levels, 0);
  prepare(target_.fanouts, 0);
  prepare(target_.last_edges, 0);
  target_.previous_edges.reserve(2 * size_t{source.num_nodes()});
  target_.previous_edges.resize(2 * size_t{first_gate});
  prepare(owners_, 0);
  prepare(first_slots_, std::array<uint32_t, 2>{});
  std::iota(owners_.begin(), owners_.end(), 0);
  for (uint32_t node = 0; node < first_gate; ++node) images_[node] = literal_of(node);
  if (certificate) {
    deriver_.emplace(certificate->log(0));
    links_.resize(source.num_nodes());
    prepare(target_.definitions, Definition{});
  }
}

void Rewriter::translate(uint32_t node) {
  const Literal left = image(source_.gates[node].left);
  const Literal right = image(source_.gates[node].right);
  const auto [low, high] = std::minmax(left, right);
  if (low == kFalse || low == (high ^ 1)) {
    images_[node] = kFalse;
  } else if (low == kTrue || low == high) {
    images_[node] = high;
  } else if (uint32_t& slot = slot_of({low, high}); slot != 0) {
    images_[node] = literal_of(slot);
    target_.sides[slot] |= source_.sides[node];
    if (deriver_) link_twin(node);
    return;
  } else {
    slot = add_gate(node, {low, high});
    images_[node] = literal_of(slot);
    if (deriver_) define_gate(node);
    return;
  }
  target_.sides[node_of(images_[node])] |= source_.sides[node];
  if (deriver_) link_image(node);
}

void Rewriter::merge(uint32_t node, Literal literal, Link link) {
  const uint32_t replaced = node_of(images_[node]);
  --target_.fanouts[node_of(target_.gates[replaced].left)];
  --target_.fanouts[node_of(target_.gates[replaced].right)];
  target_.sides[node_of(literal)] |= target_.sides[replaced];
  images_[node] = literal;
  if (deriver_) links_[node] = link;
}

void Rewriter::substitute(uint32_t node, Literal literal, Link link) {
  images_[node] = image(literal);
  if (!deriver_) return;
  const Literal name = source_.named(literal_of(node));
  deriver_->clear();
  assume_link(*deriver_, link, name, source_.named(literal));
  assume_image(literal);
  links_[node] = derive_link(*deriver_, name, target_.named(images_[node]));
}

void Rewriter::follow_owner(uint32_t node) {
  const Literal former = images_[node];
  const uint32_t owner = owners_[node_of(former)];
  const Literal current = images_[owner] ^ is_negated(former);
  if (current == former) return;
  target_.sides[node_of(current)] |= source_.sides[node];
  if (deriver_) {
    deriver_->clear();
    assume_image(literal_of(node));
    assume_image(literal_of(owner));
    links_[node] = derive_link(*deriver_, source_.named(literal_of(node)), target_.named(current));
  }
  images_[node] = current;
}

Reduction Rewriter::finish() && {
  for (OutputPair pair : source_.outputs) {
    if (deriver_) restate_output(pair);
    pair.a = image(pair.a);
    pair.b = image(pair.b);
    if (pair.a != pair.b) target_.outputs.push_back(pair);
  }
  first_slots_ = decltype(first_slots_)();
  std::vector<uint32_t> origins = drop_unused_gates(target_);
  for (uint32_t& origin : origins) origin = owners_[origin];
  Reduction reduction{std::move(target_), std::move(origins), {}};
  if (reduction.network.outputs.empty()) return reduction;
  for (uint32_t node = source_.first_gate(); node < source_.num_nodes(); ++node) {
    const Literal kept = literal_of(owners_[node_of(images_[node])], is_negated(images_[node]));
    if (node_of(kept) == node) continue;
    reduction.merges.emplace_back(node, kept);
    if (!certificate_) continue;
    certificate_->merges.push_back(
        {source_.named(literal_of(node)), source_.named(kept), links_[node]});
  }
  return reduction;
}

bool Rewriter::fits(uint32_t slot, Gate gate) const {
  const Gate& other = target_.gates[slot];
  return slot == 0 || (other.left == gate.left && other.right == gate.right);
}

// Most gates are the first or second on their later fan-in, and those slots lie close in memory.
// A slot that is empty has to be filled.
uint32_t& Rewriter::slot_of(Gate gate) {
  for (uint32_t& slot : first_slots_[node_of(gate.right)]) {
    if (fits(slot, gate)) return slot;
  }
  if (3 * (num_in_table_ + 1) > 2 * table_.size()) {
    for (const uint32_t node : std::exchange(table_, std::vector<uint32_t>(2 * table_.size()))) {
      if (node != 0) table_slot_of(target_.gates[node]) = node;
    }
  }
  uint32_t& slot = table_slot_of(gate);
  num_in_table_ += slot == 0;
  return slot;
}

uint32_t& Rewriter::table_slot_of(Gate gate) {
  constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
  const uint64_t key = uint64_t{gate.left} << 32 | gate.right;
  for (size_t place = Block::mix(key, kMultiplier);; ++place) {
    uint32_t& slot = table_[place & (table_.size() - 1)];
    if (fits(slot, gate)) return slot;
  }
}

uint32_t Rewriter::add_gate(uint32_t node, Gate gate) {
  const uint32_t left = node_of(gate.left);
  const uint32_t right = node_of(gate.right);
  for (const uint32_t fanin : {left, right}) {
    ++target_.fanouts[fanin];
    const auto edge = static_cast<uint32_t>(target_.previous_edges.size());
    target_.previous_edges.push_back(std::exchange(target_.last_edges[fanin], edge));
  }
  target_.last_edges.push_back(0);
  target_.gates.push_back(gate);
  target_.sides.push_back(source_.sides[node]);
  target_.levels.push_back(1 + std::max(target_.levels[left], target_.levels[right]));
  target_.fanouts.push_back(0);
  owners_.push_back(node);
  first_slots_.emplace_back();
  return target_.num_nodes() - 1;
}

void Rewriter::assume_image(Literal literal) {
  const Literal positive = literal_of(node_of(literal));
  const Link link = links_[node_of(literal)];
  assume_link(*deriver_, link, source_.named(positive), target_.named(image(positive)));
}

// The clause by which a source literal implies its image, or kNoStep if they have one name.
sat::StepId Rewriter::implication(Literal literal) const {
  const Link& link = links_[node_of(literal)];
  return is_negated(literal) ? link.backward : link.forward;
}

// Most steps of a certificate have one of the few shapes below, whose hints need no search. Those
// that are kNoStep are left out.
sat::StepId Rewriter::log_step(std::initializer_list<Literal> clause,
                               std::initializer_list<sat::StepId> hints) {
  constexpr size_t kMaxHints = 5;
  std::array<sat::StepId, kMaxHints> cited;
  size_t size = 0;
  for (const sat::StepId hint : hints) {
    cited[size] = hint;
    size += hint != sat::kNoStep;
  }
  return certificate_->log(0).add(clause, {cited.data(), size});
}

// The new gate keeps the name of its owner. Its clauses are restated where a fan-in has moved.
void Rewriter::define_gate(uint32_t node) {
  const auto [left, right] = source_.gates[node];
  auto [name, clauses] = source_.definitions[node];
  const sat::StepId left_moved = implication(left);
  const sat::StepId right_moved = implication(right);
  if (left_moved || right_moved) {
    const Literal gate = literal_of(name);
    const Literal new_left = target_.named(image(left));
    const Literal new_right = target_.named(image(right));
    if (left_moved) clauses[0] = log_step({gate ^ 1, new_left}, {clauses[0], left_moved});
    if (right_moved) clauses[1] = log_step({gate ^ 1, new_right}, {clauses[1], right_moved});
    clauses[2] = log_step({gate, new_left ^ 1, new_right ^ 1},
                          {implication(left ^ 1), implication(right ^ 1), clauses[2]});
  }
  if (image(left) > image(right)) std::swap(clauses[0], clauses[1]);
  target_.definitions.push_back({name, clauses});
}

// The image is a gate with the same fan-ins. It may have been made for one of the node's own.
void Rewriter::link_twin(uint32_t node) {
  const auto [left, right] = source_.gates[node];
  const uint32_t twin = node_of(images_[node]);
  if (owners_[twin] == node_of(left) || owners_[twin] == node_of(right)) return link_image(node);
  const auto& [name, clauses] = source_.definitions[node];
  const auto& [twin_name, twin_clauses] = target_.definitions[twin];
  links_[node].forward =
      log_step({literal_of(name, true), literal_of(twin_name)},
               {clauses[0], implication(left), clauses[1], implication(right), twin_clauses[2]});
  links_[node].backward = log_step({literal_of(name), literal_of(twin_name, true)},
                                   {twin_clauses[0], twin_clauses[1], implication(left ^ 1),
                                    implication(right ^ 1), clauses[2]});
}

// The image was there already: a constant, a fan-in, or a twin.
void Rewriter::link_image(uint32_t node) {
  const Literal found = images_[node];
  deriver_->clear();
  assume_gate(*deriver_, source_, node);
  assume_image(source_.gates[node].left);
  assume_image(source_.gates[node].right);
  if (target_.is_gate(node_of(found))) assume_gate(*deriver_, target_, node_of(found));
  assume_constant(*deriver_);
  links_[node] = derive_link(*deriver_, source_.named(literal_of(node)), target_.named(found));
}

void Rewriter::restate_output(OutputPair& pair) {
  const Literal same = certificate_->difference(pair.index) ^ 1;
  const Literal old_a = source_.named(pair.a);
  const Literal old_b = source_.named(pair.b);
  const Literal a = target_.named(image(pair.a));
  const Literal b = target_.named(image(pair.b));
  if (a == (b ^ 1)) return;  // The circuits differ everywhere, and no proof will be written.
  deriver_->clear();
  deriver_->assume(pair.clauses[0], {same, old_a, old_b});
  deriver_->assume(pair.clauses[1], {same, old_a ^ 1, old_b ^ 1});
  assume_image(pair.a);
  assume_image(pair.b);
  if (a == b) {
    certificate_->close_output(pair.index, deriver_->derive({same}));
  } else if (a != old_a || b != old_b) {
    pair.clauses[0] = deriver_->derive({same, a, b});
    pair.clauses[1] = deriver_->derive({same, a ^ 1, b ^ 1});
  }
}

}  // namespace tcsexam::cec
