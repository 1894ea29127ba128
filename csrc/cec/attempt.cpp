#include "cec/attempt.h"

#include <algorithm>

#include "cec/enumeration.h"

namespace tcsexam::cec {
namespace {

// For each attempt, at a budget of 1.
constexpr uint64_t kSweepWork = 3'000'000'000;
constexpr uint64_t kEnumerationWork = 10'000'000'000;

constexpr uint64_t kFirstQueryWork = 50'000;
constexpr uint64_t kFirstQueryWorkPerNode = 3;
constexpr uint64_t kFirstPatience = 5;
constexpr uint64_t kQueryWorkGrowth = 6;
constexpr uint64_t kPatienceGrowth = 2;
constexpr uint64_t kMostPatience = 1024;
constexpr uint64_t kBoldFactor = 32;

// Sweeping may take this share of what enumeration would; even the cheapest takes so much a node.
constexpr uint64_t kEnumerationPerSweepTick = 4;
constexpr uint64_t kSweepWorkPerNode = 20;

uint64_t grown(uint64_t work, uint64_t factor) {
  return std::min(work, UINT64_MAX / factor) * factor;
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
  const Methods& methods = context_.options.methods;
  Statistics& statistics = context_.statistics;
  const uint64_t sweep_work = context_.control.scaled(kSweepWork);
  const bool can_sweep =
      statistics.sweeps == 0 || (methods.sat && statistics.work < sweep_work &&
                                 limits_.query_work / kMostPatience / kMostPatience < sweep_work &&
                                 limits_.query_work < UINT64_MAX / kBoldFactor);
  limits_.work = sweep_work;
  if (methods.exhaustive && !context_.certificate) {
    const Stopwatch stopwatch(context_, &Statistics::exhaustive_s);
    const std::optional<Enumeration> enumeration = Enumeration::of(miter_.network);
    can_enumerate_ =
        enumeration && enumeration->work() <= context_.control.scaled(kEnumerationWork);
    if (can_enumerate_) {
      limits_.work = std::min(sweep_work, enumeration->work() / kEnumerationPerSweepTick);
      const uint64_t least_work = statistics.work + kSweepWorkPerNode * miter_.network.num_gates();
      if (!can_sweep || least_work >= limits_.work) {
        context_.check_memory(enumeration->memory_bytes() * context_.control.threads());
        if (auto inputs = enumeration->run(context_, statistics.work))
          throw Difference{std::move(*inputs)};
        ++statistics.exhaustive_proofs;
        open_outputs_.clear();
        return true;
      }
    }
  }
  if (can_sweep) sweep();
  return can_sweep;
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
