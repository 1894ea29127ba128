#include "cec/classes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace tcsexam::cec {

std::vector<uint8_t> phases_of(const Network& network) {
  std::vector<uint8_t> phases(network.num_nodes());
  const auto value = [&](Literal literal) {
    return phases[node_of(literal)] ^ is_negated(literal);
  };
  for (uint32_t node = network.first_gate(); node < network.num_nodes(); ++node) {
    phases[node] = value(network.gates[node].left) & value(network.gates[node].right);
  }
  return phases;
}

double likeness(const Network& network, const ClassKeys& keys) {
  constexpr uint32_t kSampleSize = 1024;
  // The sample is one of keys, so a class is in it whole or not at all.
  const uint64_t mask = std::bit_floor(network.num_gates() / kSampleSize | 1) - 1;
  std::vector<std::pair<uint64_t, uint8_t>> sample;
  for (uint32_t node = 1; node < network.num_nodes(); ++node) {
    if ((keys[node] >> 32 & mask) == 0 && keys[node] != keys[0]) {
      sample.emplace_back(keys[node], network.sides[node]);
    }
  }
  std::ranges::sort(sample);
  std::array<double, kBothSides + 1> members{}, matched{};
  for (auto first = sample.begin(), last = first; first != sample.end(); first = last) {
    uint8_t sides = 0;
    for (; last != sample.end() && last->first == first->first; ++last) sides |= last->second;
    for (const auto& [key, side] : std::span(first, last)) {
      ++members[side];
      matched[side] += sides == kBothSides;
    }
  }
  const auto share = [&](uint8_t side) {
    return members[side] ? matched[side] / members[side] : 1;
  };
  return std::max(share(kSideA), share(kSideB));
}

Classes::Classes(const Network& network, const ClassKeys& keys)
    : network_(network),
      phases_(phases_of(network)),
      states_(network.num_nodes(), kWaiting),
      class_of_(network.num_nodes(), kAlone),
      kept_before_(network.num_nodes()),
      classes_(1) {
  std::fill_n(states_.begin(), network.first_gate(), kKept);
  group(keys);
  for (uint32_t index = 1; index < classes_.size(); ++index) {
    describe(index);
    live_.push_back(index);
  }
  num_candidates_ = members_.size();
}

// Counts each class's members in its `end`, then lays the classes out side by side.
void Classes::group(const ClassKeys& keys) {
  std::vector<uint32_t> firsts(std::bit_ceil(keys.size() * 3 / 2), kNone);
  const size_t mask = firsts.size() - 1;
  for (uint32_t node = 0; node < keys.size(); ++node) {
    size_t place = keys[node] & mask;
    while (firsts[place] != kNone && keys[firsts[place]] != keys[node]) place = (place + 1) & mask;
    const uint32_t first = firsts[place];
    if (first == kNone) {
      firsts[place] = node;
      continue;
    }
    if (class_of_[first] == kAlone) {
      class_of_[first] = static_cast<uint32_t>(classes_.size());
      classes_.push_back({.end = 1});
    }
    class_of_[node] = class_of_[first];
    ++classes_[class_of_[node]].end;
  }
  uint32_t total = 0;
  for (Class& group : classes_) {
    group.begin = total;
    total += std::exchange(group.end, total);
  }
  members_.resize(total);
  for (uint32_t node = 0; node < keys.size(); ++node) {
    if (class_of_[node] != kAlone) members_[classes_[class_of_[node]].end++] = node;
  }
}

Block Classes::refine(const Simulator& simulator) {
  Block telling = Block::filled(false);
  const size_t num_live = live_.size();
  for (size_t place = 0; place < num_live; ++place) split(live_[place], simulator, telling);
  num_candidates_ = 0;
  std::erase_if(live_, [&](uint32_t index) {
    const uint32_t size = classes_[index].end - classes_[index].begin;
    if (size > 1) num_candidates_ += size;
    return size <= 1;
  });
  return telling;
}

// Those that agree with the first member stay, and the others form classes behind them.
void Classes::split(uint32_t index, const Simulator& simulator, Block& telling) {
  const auto value_of = [&](uint32_t node) {
    return simulator.value(literal_of(node, phases_[node]));
  };
  const Class whole = classes_[index];
  const Block first = value_of(members_[whole.begin]);
  uint32_t end = whole.begin + 1;
  leaving_.clear();
  for (uint32_t place = end; place < whole.end; ++place) {
    const uint32_t node = members_[place];
    if (states_[node] == kRemoved) continue;
    const Block value = value_of(node);
    if ((value ^ first).any()) {
      leaving_.emplace_back(value.hash(), node);
    } else {
      members_[end++] = node;
    }
  }
  classes_[index].end = end;
  if (leaving_.empty()) return;
  describe(index);

  std::ranges::sort(leaving_);
  for (auto next = leaving_.begin(); next != leaving_.end();) {
    const Block difference = value_of(next->second) ^ first;
    if (!(difference & telling).any()) telling.set(difference.first(), true);
    const auto part = static_cast<uint32_t>(classes_.size());
    const uint32_t begin = end;
    for (const uint64_t hash = next->first; next != leaving_.end() && next->first == hash; ++next) {
      members_[end++] = next->second;
      class_of_[next->second] = part;
    }
    classes_.push_back({.begin = begin, .end = end});
    describe(part);
    live_.push_back(part);
  }
}

void Classes::describe(uint32_t index) {
  Class& group = classes_[index];
  group = {.begin = group.begin, .end = group.end};
  const uint8_t first_sides = network_.sides[members_[group.begin]];
  for (uint32_t place = group.begin; place < group.end; ++place) {
    const uint32_t node = members_[place];
    group.joins_sides |= network_.sides[node] != first_sides;
    if (states_[node] == kKept) keep(node);
  }
}

void Classes::keep(uint32_t node) {
  states_[node] = kKept;
  if (class_of_[node] == kAlone) return;
  Class& group = classes_[class_of_[node]];
  if (group.leader == kNone) group.leader = node;
  kept_before_[node] = std::exchange(group.latest, node);
}

ClassKeys Classes::keys() const {
  constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;  // Spreads keys, and keeps them distinct.
  ClassKeys keys;
  keys.reserve(class_of_.size());
  for (uint32_t node = 0; node < class_of_.size(); ++node) {
    const uint64_t label = class_of_[node] == kAlone ? classes_.size() + node : class_of_[node];
    keys.push_back(label * kOddMultiplier);
  }
  return keys;
}

}  // namespace tcsexam::cec
