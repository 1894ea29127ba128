// The order in which a sweep visits gates: by number, except that a gate can wait for another.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "cec/network.h"

namespace tcsexam::cec {

class Agenda {
 public:
  explicit Agenda(const Network& network)
      : settled_(network.num_nodes()),
        first_waiter_(network.num_nodes()),
        next_waiter_(network.num_nodes()),
        next_unvisited_(network.first_gate()) {
    std::fill_n(settled_.begin(), network.first_gate(), true);
  }

  // Empty if every gate is settled, waiting or set aside.
  std::optional<uint32_t> next() {
    if (!woken_.empty()) {
      const uint32_t node = woken_.top();
      woken_.pop();
      return node;
    }
    if (next_unvisited_ == settled_.size()) return std::nullopt;
    return next_unvisited_++;
  }

  bool is_settled(uint32_t node) const { return settled_[node]; }

  // False if there is no need to wait. Otherwise `node` comes up again once `blocker` is settled.
  bool wait_for(uint32_t blocker, uint32_t node) {
    if (settled_[blocker]) return false;
    next_waiter_[node] = std::exchange(first_waiter_[blocker], node);
    return true;
  }

  void settle(uint32_t node) {
    settled_[node] = true;
    for (uint32_t waiter = first_waiter_[node]; waiter != 0; waiter = next_waiter_[waiter]) {
      woken_.push(waiter);
    }
  }

  void revisit(uint32_t node) { woken_.push(node); }

 private:
  std::vector<uint8_t> settled_;
  std::vector<uint32_t> first_waiter_;
  std::vector<uint32_t> next_waiter_;
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> woken_;
  uint32_t next_unvisited_;
};

}  // namespace tcsexam::cec
