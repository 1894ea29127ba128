// Counts the work of one turn, and ends the turn when its budget is spent.
#pragma once

#include <cstdint>
#include <functional>

namespace tcsexam::cec {

struct OutOfWork {};

class Meter {
 public:
  Meter(uint64_t budget, const std::function<void()>& poll) : budget_(budget), poll_(poll) {}

  uint64_t work() const { return work_; }

  // Throws OutOfWork, and whatever `poll` throws.
  void spend(uint64_t ticks) {
    work_ += ticks;
    if (work_ > budget_) throw OutOfWork();
    if (work_ < next_poll_) return;
    next_poll_ = work_ + kTicksBetweenPolls;
    poll_();
  }

 private:
  static constexpr uint64_t kTicksBetweenPolls = 100'000;

  const uint64_t budget_;
  const std::function<void()>& poll_;
  uint64_t work_ = 0;
  uint64_t next_poll_ = 0;
};

}  // namespace tcsexam::cec
