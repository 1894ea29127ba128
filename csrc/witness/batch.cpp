#include "witness/batch.h"

#include <chrono>

#include "base/threads.h"

namespace tcsexam {
namespace {

using Clock = std::chrono::steady_clock;

// Starting threads costs about this much, so a batch that is done sooner starts none.
constexpr std::chrono::microseconds kSoloTime{40};
constexpr size_t kLargestShare = 16;
constexpr size_t kSharesPerThread = 16;

Finding attempt(const Table& table, uint64_t cap, const BatchOptions& options, Meter meter) {
  Finding finding;
  finding.violations.cap = cap;
  try {
    options.judge(options.grader, table, finding, meter);
  } catch (const Rejection& error) {
    finding.reject(error.what());
  } catch (const Undecided& error) {
    finding.give_up(error.what());
  } catch (const std::bad_alloc&) {
    finding.give_up("the memory ran out");
  } catch (const std::logic_error& error) {
    finding.give_up(error.what());
    finding.outcome = Outcome::kFailed;
  }
  return finding;
}

// A count that exhausts the budget must not cost the rejection: the count so far then stands.
Finding judge_one(const Table& table, const BatchOptions& options, const Meter& meter) {
  Finding finding = attempt(table, options.max_violations, options, meter);
  if (finding.outcome == Outcome::kUndecided && options.max_violations > 1) {
    const uint64_t counted = finding.violations.count;
    finding = attempt(table, 1, options, meter);
    finding.violations.cap = std::max<uint64_t>(counted, 1);
    if (finding.violations.count != 0) finding.violations.count = finding.violations.cap;
  }
  return finding;
}

}  // namespace

bool judge_all(const std::vector<Table>& tables, std::vector<Finding>& findings,
               const BatchOptions& options) {
  ControlOptions control_options;
  control_options.budget = options.budget;
  control_options.threads = options.threads;
  control_options.check_signals = [&options] {
    if (options.should_stop(options.caller)) throw Cancelled();
  };
  const Control control(std::move(control_options));
  const Meter fresh(control, use_avx2());
  findings.resize(tables.size());
  try {
    if (tables.size() == 1) {
      findings[0] = judge_one(tables[0], options, fresh);
      return true;
    }
    // A few witnesses may be slow ones, and then each needs a thread from the start.
    const bool many = tables.size() >= kSharesPerThread * options.threads;
    const Clock::time_point solo_end = Clock::now() + kSoloTime;
    size_t done = 0;
    for (; many && done < tables.size() && Clock::now() < solo_end; ++done) {
      findings[done] = judge_one(tables[done], options, fresh);
    }
    const size_t left = tables.size() - done;
    const size_t share =
        std::clamp<size_t>(left / (kSharesPerThread * options.threads), 1, kLargestShare);
    parallel_for(control, (left + share - 1) / share, [&](size_t part, unsigned) {
      control.poll();
      const size_t first = done + part * share;
      for (size_t index = first; index < std::min(first + share, tables.size()); ++index) {
        findings[index] = judge_one(tables[index], options, fresh);
      }
    });
  } catch (const Cancelled&) {
    return false;
  }
  return true;
}

}  // namespace tcsexam
