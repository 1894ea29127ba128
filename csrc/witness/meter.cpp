#include "witness/meter.h"

#include "base/error.h"

namespace tcsexam {

void Meter::afford(double steps) const {
  if (!can_afford(steps)) {
    throw Undecided(concat("checking it takes more than the ", allowed_,
                           " steps allowed; a larger budget allows more"));
  }
}

void Meter::require_room(uint64_t count, uint64_t limit, const char* what) const {
  const uint64_t most = std::max(limit, control_.scaled(limit));
  if (count > most) {
    throw Undecided(concat("checking it takes more than the ", most, " ", what,
                           " allowed; a larger budget allows more"));
  }
}

void Meter::stop() {
  afford(0);
  control_.poll();
  next_stop_ = std::min(allowed_, spent_ + kStepsBetweenPolls);
}

}  // namespace tcsexam
