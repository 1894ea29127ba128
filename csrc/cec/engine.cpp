// The pipeline: hash, simulate, then sweep with growing allowances until no output pair is left.
//
// "Equivalent" is reported only when each pair has become one literal through proved merges, or
// when enumeration or the outside solver has decided all that were left. "Different" is reported
// only after the counterexample has been replayed on the two circuits as they were given.
//
// What the first sweep leaves goes to two attempts, a cautious and a bold one, each with a budget
// of its own. One thread runs them in turn and more threads race them, so the pair is decided on
// any number exactly if one of the two decides it. A counterexample of the second counts only once
// the first has ended without one. The clock and the memory limit can only stop a check.
#include "cec/engine.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <numeric>
#include <stdexcept>

#include "base/threads.h"
#include "cec/attempt.h"
#include "cec/remainder.h"
#include "cec/used_inputs.h"
#include "circuit/evaluate.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kOutsideConflicts = 1'000'000;
constexpr uint32_t kNodesBetweenPolls = 1 << 14;
constexpr size_t kNumAttempts = 2;

// Thrown in an attempt whose result no longer matters.
struct Overtaken {};

class Engine {
 public:
  Engine(const Aig& a, const Aig& b, const Options& options, const Control& control)
      : a_(a), b_(b), options_(options), control_(control) {}

  Result run() {
    Result result;
    try {
      prove();
      if (certificate_) write_certificate();
      result.status = Status::kEquivalent;
    } catch (Difference& difference) {
      replay(std::move(difference.inputs), result);
    } catch (const Undecided& limit) {
      result.reason = limit.what();
    } catch (const std::bad_alloc&) {
      result.reason = "memory ran out";
    }
    if (!attempts_.empty()) result.statistics = attempts_[leader_].context().statistics;
    result.statistics.gates = a_.gates.size() + b_.gates.size();
    if (result.status == Status::kEquivalent) result.statistics.gates_left = 0;
    if (result.status == Status::kUndecided) result.open_outputs = open_outputs();
    return result;
  }

 private:
  // Returns only if the circuits are equivalent.
  void prove() {
    Context context{options_, control_, poll_of(0)};
    Network network = hash(context);
    Attempt& first = attempts_.emplace_back(std::move(context), std::move(network));
    first.open();
    if (first.is_done() || first.can_enumerate() || certificate_) {
      first.finish();
    } else {
      race();
    }
    Attempt& leader = attempts_[leader_];
    if (leader.is_done()) return;
    const uint64_t conflicts = control_.scaled(kOutsideConflicts);
    const bool can_ask = options_.outside_solver && !certificate_ && conflicts > 0;
    if (can_ask && prove_outside(leader.network(), conflicts, leader.context())) return;
    throw Undecided(concat("the budget of ", control_.budget(), " ran out"));
  }

  Network hash(Context& context) {
    const Stopwatch stopwatch(context, &Statistics::hashing_s);
    context.poll();
    const size_t num_gates = a_.gates.size() + b_.gates.size();
    // A certificate numbers every input, so there they have to stay.
    if (a_.num_inputs > num_gates && !options_.proof_sink) used_ = UsedInputs({&a_, &b_});
    context.check_memory(kBytesPerNode * ((used_ ? used_->size() : a_.num_inputs) + num_gates));
    Network miter =
        used_ ? plain_miter(used_->narrowed(a_), used_->narrowed(b_)) : plain_miter(a_, b_);
    if (options_.proof_sink) context.certificate = &certificate_.emplace(miter, kNumLanes);
    Rewriter rewriter(miter, context.certificate);
    for (uint32_t node = miter.first_gate(); node < miter.num_nodes(); ++node) {
      if (node % kNodesBetweenPolls == 0) context.poll();
      rewriter.translate(node);
    }
    return std::move(rewriter).finish().network;
  }

  std::function<void()> poll_of(size_t attempt) {
    return [this, attempt] {
      control_.poll();
      if (overtaken_[attempt]) throw Overtaken();
    };
  }

  void race() {
    attempts_.front().context().num_attempts = std::min<size_t>(kNumAttempts, control_.threads());
    Attempt& bold = attempts_.emplace_back(attempts_.front());
    bold.context().poll = poll_of(1);
    bold.be_bold();

    std::array<std::optional<Difference>, kNumAttempts> differences;
    std::array<std::exception_ptr, kNumAttempts> limits;
    parallel_for(control_, kNumAttempts, [&](size_t index, unsigned) {
      try {
        if (!overtaken_[index]) attempts_[index].finish();
        if (attempts_[index].is_done()) overtake_from(0);
      } catch (Difference& difference) {
        differences[index] = std::move(difference);
        overtake_from(index);
      } catch (const Undecided&) {
        limits[index] = std::current_exception();
      } catch (const Overtaken&) {
      } catch (...) {
        overtake_from(0);
        throw;
      }
    });

    for (leader_ = 0; leader_ < kNumAttempts; ++leader_) {
      if (differences[leader_]) throw std::move(*differences[leader_]);
    }
    const auto num_open = [](const Attempt& attempt) { return attempt.open_outputs().size(); };
    leader_ = std::ranges::min_element(attempts_, {}, num_open) - attempts_.begin();
    for (const std::exception_ptr& limit : limits) {
      if (limit && !attempts_[leader_].is_done()) std::rethrow_exception(limit);
    }
  }

  void overtake_from(size_t first) {
    for (size_t index = first; index < kNumAttempts; ++index) overtaken_[index] = true;
  }

  void write_certificate() {
    Context& context = attempts_.front().context();
    const Stopwatch stopwatch(context, &Statistics::proof_writing_s);
    const auto polling = [&](const TextSink& sink) -> TextSink {
      return [&](std::string_view text) {
        control_.poll();
        sink(text);
      };
    };
    write_formula(plain_miter(a_, b_), polling(options_.formula_sink));
    context.statistics.proof_steps = certificate_->write_proof(polling(options_.proof_sink));
  }

  void replay(Counterexample inputs, Result& result) const {
    if (used_) inputs = used_->widened(inputs);
    const std::vector<bool> values_a = evaluate(a_, inputs);
    const std::vector<bool> values_b = evaluate(b_, inputs);
    const auto first = std::mismatch(values_a.begin(), values_a.end(), values_b.begin()).first;
    if (first == values_a.end()) throw std::logic_error("a counterexample failed its replay");
    result.status = Status::kDifferent;
    result.output = static_cast<uint32_t>(first - values_a.begin());
    result.counterexample = std::move(inputs);
  }

  std::vector<uint32_t> open_outputs() const {
    if (!attempts_.empty()) return attempts_[leader_].open_outputs();
    std::vector<uint32_t> all(a_.outputs.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  const Aig& a_;
  const Aig& b_;
  const Options& options_;
  const Control& control_;
  std::optional<UsedInputs> used_;
  std::optional<Certificate> certificate_;
  std::deque<Attempt> attempts_;
  size_t leader_ = 0;  // The attempt that got furthest.
  std::array<std::atomic<bool>, kNumAttempts> overtaken_{};
};

}  // namespace

Result check_equivalence(const Aig& a, const Aig& b, const Options& options,
                         const Control& control) {
  if (a.num_inputs != b.num_inputs || a.outputs.size() != b.outputs.size()) {
    throw std::invalid_argument("the circuits have unequal numbers of ports");
  }
  return Engine(a, b, options, control).run();
}

}  // namespace tcsexam::cec
