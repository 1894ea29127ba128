// The pipeline: hash, simulate, and then let the provers take turns until no output pair is left.
//
// "Equivalent" is reported only when each pair has become one literal through proved merges.
// "Different" is reported only after the counterexample has been replayed on the two circuits as
// they were given. The clock and the memory limit can only stop a check.
#include "cec/engine.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "cec/merge.h"
#include "cec/scheduler.h"
#include "cec/sweeper.h"
#include "cec/used_inputs.h"
#include "circuit/evaluate.h"

namespace tcsexam::cec {
namespace {

class Engine {
 public:
  Engine(const Aig& a, const Aig& b, const Options& options, const Control& control)
      : a_(a),
        b_(b),
        options_(options),
        control_(control),
        threads_(control),
        context_(options, control, threads_) {}

  Result run() {
    Result result;
    try {
      prove();
      if (certificate_) result.has_parts = write_certificate();
      result.status = Status::kEquivalent;
    } catch (Difference& difference) {
      replay(std::move(difference.inputs), result);
    } catch (const Undecided& limit) {
      result.reason = limit.what();
    } catch (const std::bad_alloc&) {
      result.reason = "memory ran out";
    }
    result.statistics = std::move(context_.statistics);
    result.statistics.gates = a_.gates.size() + b_.gates.size();
    if (result.status == Status::kEquivalent) result.statistics.gates_left = 0;
    if (result.status == Status::kUndecided) result.open_outputs = open_outputs();
    return result;
  }

 private:
  // Returns only if the circuits are equivalent.
  void prove() {
    Network network = hash(context_);
    context_.statistics.gates_after_hashing = network.num_gates();
    if (!network.outputs.empty()) context_.keys = random_signatures(network, context_);
    if (Scheduler(std::move(network), context_).run()) return;
    throw Undecided(concat("the budget of ", control_.budget(), " ran out"));
  }

  Network hash(Context& context) {
    const Stopwatch stopwatch(context, &Statistics::hashing_s);
    context.poll();
    const size_t num_gates = a_.gates.size() + b_.gates.size();
    // A certificate numbers every input, so there they have to stay.
    if (a_.num_inputs > num_gates && !options_.proof_sink) used_ = UsedInputs({&a_, &b_});
    context.check_memory(kBytesPerNode * ((used_ ? used_->size() : a_.num_inputs) + num_gates));
    Network miter = this->miter();
    if (options_.proof_sink) context.certificate = &certificate_.emplace(miter, kNumWorkers);
    context.first_lineage = [this] { return first_lineage(); };
    return merge_equalities(miter, {}, context).network;
  }

  Network miter() const {
    return used_ ? plain_miter(used_->narrowed(a_), used_->narrowed(b_)) : plain_miter(a_, b_);
  }

  // Hashes once more, which gives the same network.
  Lineage first_lineage() {
    Context uncertified(options_, control_, threads_);
    Network original = miter();
    const Reduction hashed = merge_equalities(original, {}, uncertified);
    Lineage lineage(std::move(original));
    lineage.follow(hashed);
    return lineage;
  }

  // Returns whether it has parts.
  bool write_certificate() {
    const Stopwatch stopwatch(context_, &Statistics::proof_writing_s);
    const auto polling = [&](const TextSink& sink) -> TextSink {
      return [&](std::string_view text) {
        control_.poll();
        sink(text);
      };
    };
    write_formula(plain_miter(a_, b_), polling(options_.formula_sink));
    const sat::Proof::Written written = certificate_->write_proof(polling(options_.proof_sink));
    context_.statistics.proof_steps = written.num_steps;
    return written.has_parts;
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
    if (!context_.open_outputs.empty()) return context_.open_outputs;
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
  ThreadPool threads_;
  Context context_;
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
