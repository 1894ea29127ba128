// What all stages of one equivalence check share.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <utility>

#include "base/control.h"
#include "base/error.h"
#include "cec/certificate.h"
#include "cec/options.h"

namespace tcsexam::cec {

// Thrown by whichever stage first finds inputs on which an output pair differs.
struct Difference {
  Counterexample inputs;
};

struct Context {
  const Options& options;
  const Control& control;
  Statistics& statistics;
  std::optional<Certificate> certificate{};
  const std::function<void()> poll = [this] { control.poll(); };

  Certificate* certificate_or_null() { return certificate ? &*certificate : nullptr; }

  // Throws Undecided if a stage that holds so much, beside the certificate, passes the limit.
  void check_memory(uint64_t bytes) const {
    if (!options.memory_limit_bytes) return;
    if (certificate) bytes += certificate->memory_bytes();
    if (bytes > *options.memory_limit_bytes) {
      throw Undecided(
          concat("the memory limit of ", *options.memory_limit_bytes >> 20, " MB was reached"));
    }
  }

  // Charges wall time to one account at a time, so that nested stages are not counted twice.
  class Stopwatch {
   public:
    Stopwatch(Context& context, double& account)
        : context_(context), outer_(context.switch_account(&account)) {}
    Stopwatch(const Stopwatch&) = delete;
    ~Stopwatch() { context_.switch_account(outer_); }

   private:
    Context& context_;
    double* outer_;
  };

  double* switch_account(double* next) {
    const auto now = std::chrono::steady_clock::now();
    if (account) *account += std::chrono::duration<double>(now - account_start).count();
    account_start = now;
    return std::exchange(account, next);
  }

  double* account = nullptr;
  std::chrono::steady_clock::time_point account_start{};
};

}  // namespace tcsexam::cec
