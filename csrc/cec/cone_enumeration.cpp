#include "cec/cone_enumeration.h"

#include <algorithm>
#include <bit>

#include "cec/bottleneck.h"
#include "cec/enumeration.h"

namespace tcsexam::cec {
namespace {

// Wider cuts cannot be enumerated within so many doublings of the work allowed.
constexpr int kWidthBeyondWork = 5;
constexpr uint64_t kTicksPerGate = 4;

// The gates from two roots down to where `stops`.
std::vector<uint32_t> gates_below(const Network& network, Literal x, Literal y,
                                  const std::function<bool(uint32_t)>& stops) {
  std::vector<bool> seen(network.num_nodes());
  std::vector<uint32_t> gates;
  const auto reach = [&](Literal literal) {
    const uint32_t node = node_of(literal);
    if (!network.is_gate(node) || seen[node] || stops(node)) return;
    seen[node] = true;
    gates.push_back(node);
  };
  reach(x);
  reach(y);
  for (size_t place = 0; place < gates.size(); ++place) {
    const auto [left, right] = network.gates[gates[place]];
    reach(left);
    reach(right);
  }
  return gates;
}

// Sorted, as the cut is.
std::vector<uint32_t> gates_above(const Network& network, Literal x, Literal y,
                                  const std::vector<uint32_t>& cut) {
  std::vector<uint32_t> gates = gates_below(
      network, x, y, [&](uint32_t node) { return std::ranges::binary_search(cut, node); });
  std::ranges::sort(gates);
  return gates;
}

// A network of the one pair, whose inputs are the sorted `cut`. Empty if the cut is not one.
std::optional<Network> network_above(const Network& network, Literal x, Literal y,
                                     const std::vector<uint32_t>& cut) {
  const auto is_in_cut = [&](uint32_t node) { return std::ranges::binary_search(cut, node); };
  const std::vector<uint32_t> gates = gates_above(network, x, y, cut);
  bool is_closed = true;
  const auto moved = [&](Literal literal) {
    const uint32_t node = node_of(literal);
    if (node == 0) return literal;
    is_closed &= is_in_cut(node) || network.is_gate(node);
    const size_t index = is_in_cut(node)
                             ? std::ranges::lower_bound(cut, node) - cut.begin()
                             : std::ranges::lower_bound(gates, node) - gates.begin() + cut.size();
    return literal_of(static_cast<uint32_t>(1 + index), is_negated(literal));
  };
  Network above;
  above.num_inputs = static_cast<uint32_t>(cut.size());
  above.gates.resize(above.first_gate(), {kFalse, kFalse});
  for (const uint32_t node : gates) {
    above.gates.push_back({moved(network.gates[node].left), moved(network.gates[node].right)});
  }
  above.outputs.push_back({0, moved(x), moved(y), {}});
  return is_closed ? std::optional(std::move(above)) : std::nullopt;
}

}  // namespace

// The first cut lies below the logic that the circuits do not share. A difference on it may be one
// that the logic beneath rules out, so the second try takes the whole cones.
Comparison enumerate_cones(const Network& network, Literal x, Literal y, uint64_t max_work,
                           const Context& context, sat::ProofLog* log, uint64_t& work) {
  const size_t max_width = std::bit_width(max_work) + kWidthBeyondWork;
  for (const bool whole_cones : {false, true}) {
    const auto is_shared = [&](uint32_t node) {
      const bool is_root = node == node_of(x) || node == node_of(y);
      return !whole_cones && !is_root && network.sides[node] == kBothSides;
    };
    const std::vector<uint32_t> top = gates_below(network, x, y, is_shared);
    work += top.size();
    std::optional<std::vector<uint32_t>> cut = find_bottleneck(network, top, max_width, work);
    if (!cut) break;
    if (!network.is_gate(node_of(y)) && node_of(y) != 0 && !std::ranges::count(*cut, node_of(y))) {
      cut->insert(std::ranges::lower_bound(*cut, node_of(y)), node_of(y));
    }
    const std::optional<Network> above = network_above(network, x, y, *cut);
    const std::optional<Enumeration> enumeration = above ? Enumeration::of(*above) : std::nullopt;
    if (!enumeration) break;
    work += kTicksPerGate * above->num_gates();
    if (enumeration->work() > max_work) break;

    const std::optional<Counterexample> values = enumeration->run(context, work);
    if (!values) {
      Comparison equal{.finding = Finding::kEqual, .enumerated = true};
      if (log)
        equal.link =
            enumerated_links(network, gates_above(network, x, y, *cut), std::array{x, y}, *log)[0];
      return equal;
    }
    if (!cut->empty() && network.is_gate(cut->back())) continue;
    Comparison unequal{.finding = Finding::kUnequal, .enumerated = true};
    for (size_t index = 0; index < cut->size(); ++index) {
      unequal.pattern.push_back(literal_of((*cut)[index], !(*values)[index]));
    }
    return unequal;
  }
  return {};
}

}  // namespace tcsexam::cec
