// Candidates for merging: the sets of nodes that no pattern has told apart, up to negation.
//
// A class only suggests what to try. A wrong one costs time, and cannot change a verdict.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cec/network.h"
#include "cec/simulator.h"

namespace tcsexam::cec {

// Nodes with equal keys form a class, once those that are true on all zeros are negated.
using ClassKeys = std::vector<uint64_t>;

// Each node's value when all inputs are false.
std::vector<uint8_t> phases_of(const Network& network);

// Of the gates that serve one circuit alone, about which share has a candidate in the other. It is
// the larger of the two circuits' shares. Candidates for a constant do not count.
double likeness(const Network& network, const ClassKeys& keys);

class Classes {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  Classes(const Network& network, const ClassKeys& keys);

  // Splits classes by the simulator's last run. Returns columns that did it.
  Block refine(const Simulator& simulator);

  // A node that stays may represent later members of its class; one that leaves is forgotten.
  void keep(uint32_t node);
  void remove(uint32_t node) { states_[node] = kRemoved; }

  // The first and the latest member of the node's class that were kept, or kNone; and the one that
  // was kept before another.
  uint32_t leader(uint32_t node) const { return classes_[class_of_[node]].leader; }
  uint32_t latest(uint32_t node) const { return classes_[class_of_[node]].latest; }
  uint32_t kept_before(uint32_t member) const { return kept_before_[member]; }
  uint32_t size(uint32_t node) const {
    return classes_[class_of_[node]].end - classes_[class_of_[node]].begin;
  }
  // The literal of `other` that may equal `node`.
  Literal aligned(uint32_t other, uint32_t node) const {
    return literal_of(other, phases_[other] != phases_[node]);
  }
  // Whether merges in the node's class can bring the two circuits closer.
  bool joins_sides(uint32_t node) const { return classes_[class_of_[node]].joins_sides; }
  bool together(uint32_t node, uint32_t other) const {
    return class_of_[node] == class_of_[other] && class_of_[node] != kAlone;
  }

  ClassKeys keys() const;
  size_t num_candidates() const { return num_candidates_; }

 private:
  static constexpr uint32_t kAlone = 0;  // The class, always empty, of nodes without a partner.
  enum State : uint8_t { kWaiting, kKept, kRemoved };

  struct Class {
    uint32_t begin = 0;  // Its range of `members_`, in node order.
    uint32_t end = 0;
    uint32_t leader = kNone;
    uint32_t latest = kNone;
    bool joins_sides = false;
  };

  void group(const ClassKeys& keys);
  void split(uint32_t index, const Simulator& simulator, Block& telling);
  void describe(uint32_t index);

  const Network& network_;
  std::vector<uint8_t> phases_;
  std::vector<State> states_;
  std::vector<uint32_t> class_of_;
  std::vector<uint32_t> kept_before_;
  std::vector<uint32_t> members_;
  std::vector<Class> classes_;
  std::vector<uint32_t> live_;  // The classes that can still split.
  std::vector<std::pair<uint64_t, uint32_t>> leaving_;
  size_t num_candidates_ = 0;
};

}  // namespace tcsexam::cec
