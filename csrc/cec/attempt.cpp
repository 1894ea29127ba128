#include "cec/attempt.h"

#include <algorithm>

namespace tcsexam::cec {
namespace {

// For each attempt, at a budget of 1.
constexpr uint64_t kSweepWork = 3'000'000'000;
constexpr uint64_t kEnumerationWork = 10'000'000'000;

constexpr uint64_t kFirstQueryWork = 50'000;
constexpr uint64_t kFirstQueryWorkPerNode = 2;
constexpr uint64_t kFirstPatience = 5;
constexpr uint64_t kQueryWorkGrowth = 6;
constexpr uint64_t kPatienceGrowth = 2;
constexpr uint64_t kMostPatience = 1024;
constexpr uint64_t kBoldFactor = 32;
// By then a query may take more than any budget that can be waited for.
constexpr uint64_t kMostSweeps = 24;
constexpr uint64_t kMostQueryWork = uint64_t{1} << 56;

// Sweeping may take this share of what enumeration would; even the cheapest takes so much a node.
constexpr uint64_t kEnumerationPerSweepTick = 4;
constexpr uint64_t kSweepWorkPerNode = 20;

uint64_t grown(uint64_t work, uint64_t factor) {
  return std::min(work * factor, kMostQueryWork);
}

}  // namespace

Attempt::Attempt(Context context, Network network)
    : context_(std::move(context)), miter_{std::move(network), {}} {
  limits_.query_work = kFirstQueryWork + kFirstQueryWorkPerNode * miter_.network.num_nodes();
  limits_.patience = kFirstPatience;
  note_network();
  context_.statistics.gates_after_hashing = miter_.network.num_gates();
}

void Attempt::open() {
  if (is_done()) return;
  miter_.keys = random_signatures(miter_.network, context_);
  step();
}

void Attempt::finish() {
  while (!is_done() && step()) continue;
}

void Attempt::be_bold() {
  limits_.query_work = grown(limits_.query_work, kBoldFactor);
}

// False if nothing is left to try.
bool Attempt::step() {
  limits_.work = context_.control.scaled(kSweepWork);
  const bool sweeps = can_sweep();
  if (const std::optional<Enumeration> enumeration = plan_enumeration()) {
    limits_.work = std::min(limits_.work, enumeration->work() / kEnumerationPerSweepTick);
    const uint64_t least_work = kSweepWorkPerNode * miter_.network.num_gates();
    if (!sweeps || context_.statistics.work + least_work >= limits_.work) {
      enumerate(*enumeration);
      return true;
    }
  }
  if (sweeps) sweep();
  return sweeps;
}

bool Attempt::can_sweep() const {
  const Statistics& statistics = context_.statistics;
  if (statistics.sweeps == 0) return true;
  return context_.options.methods.sat && statistics.work < limits_.work &&
         statistics.sweeps < kMostSweeps;
}

// Empty if it is not allowed or beyond the budget.
std::optional<Enumeration> Attempt::plan_enumeration() {
  if (!context_.options.methods.exhaustive || context_.certificate) return std::nullopt;
  const Stopwatch stopwatch(context_, &Statistics::exhaustive_s);
  std::optional<Enumeration> enumeration = Enumeration::of(miter_.network);
  can_enumerate_ = enumeration && enumeration->work() <= context_.control.scaled(kEnumerationWork);
  return can_enumerate_ ? std::move(enumeration) : std::nullopt;
}

void Attempt::enumerate(const Enumeration& enumeration) {
  const Stopwatch stopwatch(context_, &Statistics::exhaustive_s);
  context_.check_memory(enumeration.memory_bytes() * context_.control.threads());
  std::optional<Counterexample> inputs = enumeration.run(context_, context_.statistics.work);
  if (inputs) throw Difference{std::move(*inputs)};
  ++context_.statistics.exhaustive_proofs;
  open_outputs_.clear();
}

void Attempt::sweep() {
  const Stopwatch stopwatch(context_, &Statistics::sweeping_s);
  ++context_.statistics.sweeps;
  context_.poll();
  Sweeper sweeper(miter_, limits_, context_);
  try {
    sweeper.run();
  } catch (const Undecided&) {
    if (auto open = sweeper.open_outputs(); !open.empty()) open_outputs_ = std::move(open);
    throw;
  }
  miter_ = std::move(sweeper).finish();
  note_network();
  limits_.query_work = grown(limits_.query_work, kQueryWorkGrowth);
  limits_.patience = std::min(limits_.patience * kPatienceGrowth, kMostPatience);
  limits_.thorough = true;
}

void Attempt::note_network() {
  context_.statistics.gates_left = miter_.network.num_gates();
  open_outputs_.clear();
  for (const OutputPair& pair : miter_.network.outputs) open_outputs_.push_back(pair.index);
}

}  // namespace tcsexam::cec
