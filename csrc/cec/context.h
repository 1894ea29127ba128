// What all stages of one attempt at an equivalence check share.
#pragma once

#include <chrono>
#include <functional>
#include <utility>

#include "base/control.h"
#include "base/error.h"
#include "cec/certificate.h"
#include "cec/options.h"
#include "cec/patterns.h"

namespace tcsexam::cec {

// Thrown by whichever stage first finds inputs on which an output pair differs.
struct Difference {
  Counterexample inputs;
};

// What a sweep holds for each node of its network, apart from solvers and the proof.
constexpr uint64_t kBytesPerNode = 160;

struct Context {
  const Options& options;
  const Control& control;
  std::function<void()> poll;  // Throws if the attempt is to stop. Safe from any thread.
  Certificate* certificate = nullptr;
  Statistics statistics{};
  PatternPool pool{};
  uint64_t num_attempts = 1;  // That run at the same time, and so share the memory.

  double Statistics::* account = nullptr;
  std::chrono::steady_clock::time_point account_start{};

  // Throws Undecided if a stage that holds so much, beside the certificate, passes the limit.
  void check_memory(uint64_t bytes) const {
    if (certificate) bytes += certificate->memory_bytes();
    const std::optional<uint64_t>& limit = options.memory_limit_bytes;
    if (limit && bytes * num_attempts > *limit) {
      throw Undecided(concat("the memory limit of ", *limit >> 20, " MB was reached"));
    }
  }
};

// Charges wall time to one account at a time, so that nested stages are not counted twice.
class Stopwatch {
 public:
  Stopwatch(Context& context, double Statistics::* account)
      : context_(context), outer_(switch_to(account)) {}
  Stopwatch(const Stopwatch&) = delete;
  ~Stopwatch() { switch_to(outer_); }

 private:
  double Statistics::* switch_to(double Statistics::* account) {
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> elapsed = now - std::exchange(context_.account_start, now);
    if (context_.account) context_.statistics.*context_.account += elapsed.count();
    return std::exchange(context_.account, account);
  }

  Context& context_;
  double Statistics::* outer_;
};

}  // namespace tcsexam::cec
