// What a caller allows one native call: work, threads and time, and the means to stop it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <thread>

namespace tcsexam {

// A flag that any thread may raise to stop the calls that were given it.
class Cancellation {
 public:
  void cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_; }

 private:
  std::atomic<bool> cancelled_ = false;
};

struct ControlOptions {
  double budget = 1.0;  // Scales every limit on work.
  unsigned threads = 1;
  std::optional<double> timeout_s;
  std::shared_ptr<const Cancellation> cancellation;
  // Called now and then on the thread that made the Control. It throws to stop the call.
  std::function<void()> check_signals;
};

class Control {
 public:
  Control() : Control(ControlOptions{}) {}
  explicit Control(ControlOptions options);

  unsigned threads() const { return options_.threads; }
  double budget() const { return options_.budget; }
  // A limit on work under this budget; saturates instead of overflowing.
  uint64_t scaled(uint64_t work) const;

  // Throws Cancelled, Undecided (time limit) or whatever `check_signals` throws. Long loops call
  // it every few milliseconds, from any thread; it costs one look at the clock.
  void poll() const;

 private:
  using Clock = std::chrono::steady_clock;

  ControlOptions options_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point started_ = Clock::now();
  mutable Clock::time_point signals_checked_ = started_;  // Only the owner touches it.
  mutable std::atomic<bool> interrupted_ = false;
};

}  // namespace tcsexam
