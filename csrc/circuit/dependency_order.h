// Sorts the definitions of a netlist so that each follows those that it reads.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace tcsexam {

// Stands for a fan-in that needs no definition: an input or a constant.
constexpr uint32_t kNoDefinition = std::numeric_limits<uint32_t>::max();

// `fan_ins(definition)` gives an indexable range of definitions. `refuse_cycle(definition)` is told
// of one that depends on itself, and must throw. An order that is already right is kept. The search
// has a stack of its own, since a chain may be millions of gates deep.
template <typename FanIns, typename RefuseCycle>
std::vector<uint32_t> dependency_order(uint32_t count, FanIns fan_ins, RefuseCycle refuse_cycle) {
  enum State : uint8_t { kNew, kOpen, kDone };
  struct Visit {
    uint32_t definition;
    uint32_t next_fan_in;
  };
  std::vector<State> states(count, kNew);
  std::vector<Visit> stack;
  std::vector<uint32_t> order;
  order.reserve(count);

  const auto enter = [&](uint32_t definition) {
    if (definition == kNoDefinition || states[definition] == kDone) return;
    if (states[definition] == kOpen) refuse_cycle(definition);
    states[definition] = kOpen;
    stack.push_back({definition, 0});
  };
  for (uint32_t root = 0; root < count; ++root) {
    enter(root);
    while (!stack.empty()) {
      Visit& visit = stack.back();
      const auto reads = fan_ins(visit.definition);
      if (visit.next_fan_in < reads.size()) {
        enter(reads[visit.next_fan_in++]);
      } else {
        states[visit.definition] = kDone;
        order.push_back(visit.definition);
        stack.pop_back();
      }
    }
  }
  return order;
}

}  // namespace tcsexam
