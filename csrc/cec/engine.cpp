// The pipeline: hash, simulate, then sweep with growing budgets until no output pair is left.
//
// "Equivalent" is reached only when each pair has become one literal through proved merges, or
// when enumeration or the outside solver has decided all that were left. "Different" is reported
// only after the counterexample has been replayed on the two circuits as they were given. All
// choices depend on counts of work, so the clock and the memory limit can only stop the check.
#include "cec/engine.h"

#include <algorithm>
#include <stdexcept>

#include "cec/enumeration.h"
#include "cec/remainder.h"
#include "cec/signatures.h"
#include "cec/sweeper.h"
#include "circuit/evaluate.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kWorkAllowed = 10'000'000'000;
constexpr uint64_t kOutsideConflicts = 1'000'000;
constexpr uint32_t kNodesBetweenPolls = 1 << 14;
constexpr uint64_t kBytesPerNode = 160;

class Engine {
 public:
  Engine(const Aig& a, const Aig& b, const Options& options, const Control& control, Result& result)
      : a_(a), b_(b), context_{options, control, result.statistics}, result_(result) {}

  void run() {
    for (uint32_t index = 0; index < a_.outputs.size(); ++index)
      result_.open_outputs.push_back(index);
    try {
      hash();
      if (!network_.outputs.empty()) prove();
      if (context_.certificate) write_certificate();
      result_.status = Status::kEquivalent;
      result_.open_outputs.clear();
      context_.statistics.gates_left = 0;
    } catch (Difference& difference) {
      replay(std::move(difference.inputs));
    } catch (const Undecided& limit) {
      result_.reason = limit.what();
    } catch (const std::bad_alloc&) {
      result_.reason = "memory ran out";
    }
  }

 private:
  void hash() {
    const Context::Stopwatch stopwatch(context_, context_.statistics.hashing_s);
    context_.statistics.gates = a_.gates.size() + b_.gates.size();
    context_.check_memory(kBytesPerNode * (a_.num_nodes() + b_.gates.size()));
    Network miter = plain_miter(a_, b_);
    if (context_.options.proof_sink) context_.certificate.emplace(miter, kNumLanes);
    Rewriter rewriter(miter, context_.certificate_or_null());
    for (uint32_t node = miter.first_gate(); node < miter.num_nodes(); ++node) {
      if (node % kNodesBetweenPolls == 0) context_.poll();
      rewriter.translate(node);
    }
    adopt(std::move(rewriter).finish().network);
    context_.statistics.gates_after_hashing = network_.num_gates();
  }

  void adopt(Network network) {
    network_ = std::move(network);
    context_.statistics.gates_left = network_.num_gates();
    result_.open_outputs.clear();
    for (const OutputPair& pair : network_.outputs) result_.open_outputs.push_back(pair.index);
  }

  void prove() {
    const uint64_t& work = context_.statistics.work;
    const uint64_t work_allowed = context_.control.scaled(kWorkAllowed);
    keys_ = random_signatures(network_, context_);
    SweepLimits limits{(uint64_t)1000, work_allowed, (bool)0};
    while (!network_.outputs.empty()) {
      limits.work = work_allowed;
      if (const std::optional<Enumeration> enumeration = plan_enumeration(work_allowed)) {
        limits.work = enumeration->work() / 4;
        if (work + 20 * network_.num_nodes() >= limits.work || !context_.options.methods.sat) {
          const Context::Stopwatch stopwatch(context_, context_.statistics.exhaustive_s);
          return enumeration->run(context_);
        }
      }
      if (work >= work_allowed || limits.conflicts > work_allowed) break;
      sweep(limits);
      if (!context_.options.methods.sat) break;
      limits.conflicts *= 4;
      limits.thorough = true;
    }
    if (network_.outputs.empty()) return;
    const uint64_t conflicts = context_.control.scaled(kOutsideConflicts);
    if (context_.options.outside_solver && !context_.certificate && conflicts > 0 &&
        prove_outside(network_, conflicts, context_)) {
      return;
    }
    throw Undecided(concat("the budget of ", context_.control.budget(), " ran out"));
  }

  std::optional<Enumeration> plan_enumeration(uint64_t work_allowed) {
    if (context_.certificate || !context_.options.methods.exhaustive) return std::nullopt;
    const Context::Stopwatch stopwatch(context_, context_.statistics.exhaustive_s);
    std::optional<Enumeration> enumeration = Enumeration::of(network_);
    if (enumeration && enumeration->work() > work_allowed) return std::nullopt;
    return enumeration;
  }

  void sweep(SweepLimits limits) {
    const Context::Stopwatch stopwatch(context_, context_.statistics.sweeping_s);
    ++context_.statistics.sweeps;
    Sweeper sweeper(network_, keys_, limits, context_);
    try {
      sweeper.run();
    } catch (const Undecided&) {
      result_.open_outputs = sweeper.open_outputs();
      throw;
    }
    Sweeper::Outcome outcome = std::move(sweeper).finish();
    keys_ = std::move(outcome.keys);
    adopt(std::move(outcome.network));
  }

  void write_certificate() {
    const Context::Stopwatch stopwatch(context_, context_.statistics.proof_writing_s);
    const auto polling = [&](const TextSink& sink) -> TextSink {
      return [&](std::string_view text) {
        context_.poll();
        sink(text);
      };
    };
    write_formula(plain_miter(a_, b_), polling(context_.options.formula_sink));
    context_.statistics.proof_steps =
        context_.certificate->write_proof(polling(context_.options.proof_sink));
  }

  void replay(Counterexample inputs) {
    const std::vector<bool> values_a = evaluate(a_, inputs);
    const std::vector<bool> values_b = evaluate(b_, inputs);
    const auto first = std::mismatch(values_a.begin(), values_a.end(), values_b.begin()).first;
    if (first == values_a.end()) throw std::logic_error("a counterexample failed its replay");
    result_.status = Status::kDifferent;
    result_.output = static_cast<uint32_t>(first - values_a.begin());
    result_.counterexample = std::move(inputs);
    result_.open_outputs.clear();
  }

  const Aig& a_;
  const Aig& b_;
  Context context_;
  Result& result_;
  Network network_;
  ClassKeys keys_;
};

}  // namespace

Result check_equivalence(const Aig& a, const Aig& b, const Options& options,
                         const Control& control) {
  if (a.num_inputs != b.num_inputs || a.outputs.size() != b.outputs.size()) {
    throw std::invalid_argument("the circuits have unequal numbers of ports");
  }
  Result result;
  Engine(a, b, options, control, result).run();
  return result;
}

}  // namespace tcsexam::cec
