// What all stages of one equivalence check share.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <utility>

#include "base/control.h"
#include "base/error.h"
#include "base/threads.h"
#include "cec/algebra/views.h"
#include "cec/certificate.h"
#include "cec/classes.h"
#include "cec/lineage.h"
#include "cec/options.h"
#include "cec/parts_log.h"
#include "cec/patterns.h"
#include "cec/prover.h"

namespace tcsexam::cec {

// Thrown by whichever stage first finds inputs on which an output pair differs.
struct Difference {
  Counterexample inputs;
};

// What a sweep holds for each node of its network, apart from solvers and the proof.
constexpr uint64_t kBytesPerNode = 160;

constexpr uint32_t kNodesBetweenPolls = 1 << 14;

struct Context {
  Context(const Options& options, const Control& control, ThreadPool& threads)
      : options(options), control(control), threads(threads) {}
  Context(const Context&) = delete;

  const Options& options;
  const Control& control;
  ThreadPool& threads;
  std::atomic<bool> is_abandoned = false;
  // Throws if the check is to stop. Safe from any thread.
  const std::function<void()> poll = [this] {
    if (is_abandoned) throw Cancelled();
    control.poll();
  };
  // Throws Undecided if a stage that holds so much, beside the certificate, passes the limit.
  const std::function<void(uint64_t)> check_memory = [this](uint64_t bytes) {
    if (has_room_for(bytes)) return;
    const uint64_t megabytes = *options.memory_limit_bytes >> 20;
    throw Undecided(concat("the memory limit of ", megabytes, " MB was reached"));
  };
  Certificate* certificate = nullptr;
  Statistics statistics;
  uint64_t work_limit = 0;  // A turn has to end once the statistics show so much work.
  std::vector<uint32_t> open_outputs;

  // Called on the first use of lineage(). Most checks end before that, and so save its memory.
  std::function<Lineage()> first_lineage;
  SeparateViews separate_views;

  // What simulation has shown about the present network.
  bool are_unlike = false;  // Whether sweeping had next to nothing to merge at the start.
  ClassKeys keys;
  PatternPool pool;

  double Statistics::* account = nullptr;
  std::chrono::steady_clock::time_point account_start;

  Lineage& lineage() {
    if (!lineage_) lineage_ = std::exchange(first_lineage, {})();
    return *lineage_;
  }

  // For a prover that the others can do without.
  bool has_room_for(uint64_t bytes) const {
    if (certificate) bytes += certificate->memory_bytes();
    return bytes <= options.memory_limit_bytes.value_or(UINT64_MAX);
  }

  // Null unless a certificate is wanted. It knows of every merge so far.
  PartsLog* parts() {
    if (!certificate) return nullptr;
    if (!parts_) parts_.emplace(lineage().original(), *certificate);
    parts_->catch_up();
    return &*parts_;
  }

  // For literals that the parts have proved equal. Empty unless a certificate is wanted.
  Link link_by_parts(const Network& network, Literal x, Literal y) {
    return certificate ? parts()->link(network.named(x), network.named(y)) : Link{};
  }

  const ProverContext& for_provers() {
    if (!for_provers_) {
      sat::ProofLog* log = certificate ? &certificate->log(0) : nullptr;
      for_provers_.emplace(control, poll, check_memory, certificate, log);
    }
    return *for_provers_;
  }

 private:
  std::optional<Lineage> lineage_;
  std::optional<PartsLog> parts_;
  std::optional<ProverContext> for_provers_;
};

// Adds the wall time of its life to a total.
class Timer {
 public:
  explicit Timer(double& seconds) : seconds_(seconds) {}
  Timer(const Timer&) = delete;
  ~Timer() {
    seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  double& seconds_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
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
