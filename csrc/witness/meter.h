// The work that one witness may cause, and the choice of kernels for it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/control.h"
#include "base/cpu.h"

namespace tcsexam {

// Counts steps of roughly a nanosecond each. Both kinds of kernel count the same steps, so a
// verdict depends neither on the processor nor on its load.
class Meter {
 public:
  static constexpr uint64_t kAllowedSteps = 4'000'000'000;

  Meter(const Control& control, bool avx2)
      : control_(control), allowed_(control.scaled(kAllowedSteps)), avx2_(avx2) {}

  bool avx2() const { return avx2_; }

  // Throws Undecided once the budget is gone, and whatever Control::poll throws.
  void spend(uint64_t steps) {
    spent_ += steps;
    if (spent_ > next_stop_) [[unlikely]]
      stop();
  }
  bool can_afford(double steps) const { return spent_ + steps <= allowed_; }
  // Throws Undecided now if `steps` more would pass the budget.
  void afford(double steps) const;
  void poll() const { control_.poll(); }
  // Throws Undecided if `count` passes `limit` times the budget. For things that take memory.
  void require_room(uint64_t count, uint64_t limit, const char* what) const;

 private:
  static constexpr uint64_t kStepsBetweenPolls = 2'000'000;

  [[gnu::cold]] void stop();

  const Control& control_;
  uint64_t allowed_;
  uint64_t spent_ = 0;
  uint64_t next_stop_ = std::min(allowed_, kStepsBetweenPolls);
  bool avx2_;
};

}  // namespace tcsexam
