#include "base/control.h"

#include <unistd.h>

#include <exception>
#include <limits>

#include "base/error.h"

namespace tcsexam {
namespace {

constexpr std::chrono::milliseconds kSignalInterval{20};

}  // namespace

Control::Control(ControlOptions options) : options_(std::move(options)) {}

uint64_t Control::scaled(uint64_t work) const {
  constexpr uint64_t kMax = std::numeric_limits<int64_t>::max();
  const double product = static_cast<double>(work) * options_.budget;
  return product >= static_cast<double>(kMax) ? kMax : static_cast<uint64_t>(product);
}

void Control::poll() const {
  if (interrupted_ || (options_.cancellation && options_.cancellation->cancelled())) {
    throw Cancelled();
  }
  const Clock::time_point now = Clock::now();
  const std::chrono::duration<double> elapsed = now - started_;
  if (options_.timeout_s && elapsed.count() > *options_.timeout_s) {
    throw Undecided(concat("the time limit of ", *options_.timeout_s, " s ran out"));
  }
  if (!options_.check_signals || std::this_thread::get_id() != owner_) return;
  if (now - signals_checked_ < kSignalInterval) return;
  signals_checked_ = now;
  try {
    options_.check_signals();
  } catch (...) {
    // No exception of C++: the host is shutting down and ends this thread, which callers that
    // catch everything would turn into an abort.
    while (!std::current_exception()) pause();
    interrupted_ = true;
    throw;
  }
}

}  // namespace tcsexam
