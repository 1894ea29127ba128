#include "cec/sweep_budget.h"

#include <algorithm>

namespace tcsexam::cec {
namespace {

// A query's work is halved so many times: for each failure below it; if it cannot join the two
// circuits; if the partner is one of a crowd, or shared already; and at most.
constexpr uint32_t kHalvingsPerDoubt = 1;
constexpr uint32_t kHalvingsWithinSide = 5;
constexpr uint32_t kHalvingsInCrowd = 3;
constexpr uint32_t kHalvingsIfShared = 1;
constexpr uint32_t kMaxHalvings = 16;
// Up to here, a wrong pick from a crowd costs less than the further sweep that a miss would.
constexpr uint64_t kSmallQueryWork = 300'000;

// An output with at most so many failures below it gets a multiple, since it has to be proved.
constexpr uint32_t kOutputDoubts = 1;
constexpr uint64_t kOutputFactor = 4;

// With fewer failures below it, a query between the circuits always gets this much.
constexpr uint32_t kFewDoubts = 4;
constexpr uint64_t kLocalWork = 10'000;
constexpr uint64_t kLeastWork = 1500;

constexpr int64_t kCreditPerMerge = 200;
constexpr int64_t kCreditPerSuccess = 2;
constexpr int64_t kMaxCredit = int64_t{1} << 60;

int64_t credit_of(uint64_t count, uint64_t work) {
  return work > kMaxCredit / count ? kMaxCredit : static_cast<int64_t>(count * work);
}

}  // namespace

SweepBudget::SweepBudget(const Network& network, SweepLimits limits)
    : network_(network),
      limits_(limits),
      doubts_(network.num_nodes()),
      first_credit_(credit_of(limits.patience, limits.query_work)),
      credit_(first_credit_) {}

void SweepBudget::inherit(uint32_t node) {
  for (const Literal fanin : {network_.gates[node].left, network_.gates[node].right}) {
    if (network_.sides[node_of(fanin)] != network_.sides[node]) continue;
    doubts_[node] = std::max(doubts_[node], doubts_[node_of(fanin)]);
  }
}

void SweepBudget::join(uint32_t node, uint32_t partner) {
  if (network_.sides[partner] != network_.sides[node]) doubts_[node] = 0;
}

uint64_t SweepBudget::work_for(uint32_t node, uint32_t partner, bool is_output,
                               bool is_crowded) const {
  if (is_output && has_credit_for_outputs_) {
    return limits_.query_work * (doubts_[node] <= kOutputDoubts ? kOutputFactor : 1);
  }
  // The second circuit is the optimised one as a rule, so its constants are worth more.
  const uint8_t sides = network_.sides[node];
  const uint8_t other_sides = network_.sides[partner];
  const bool within_side = partner == 0 ? sides != kSideB : sides == other_sides;
  uint32_t halvings = kHalvingsPerDoubt * doubts_[node];
  if (within_side) {
    halvings += kHalvingsWithinSide;
  } else if (is_crowded && limits_.query_work > kSmallQueryWork) {
    halvings += kHalvingsInCrowd;
  } else if (other_sides == kBothSides) {
    halvings += kHalvingsIfShared;
  }
  uint64_t work = limits_.query_work >> std::min(halvings, kMaxHalvings);
  if (doubts_[node] < kFewDoubts && !within_side) work = std::max(work, kLocalWork);
  if (!has_credit()) {
    const bool involves_b = sides == kSideB || other_sides == kSideB;
    const uint64_t most = credit_ > -first_credit_ ? kLocalWork : kLeastWork;
    work = involves_b && !within_side ? std::min(work, most) : 0;
  }
  return work < kLeastWork ? 0 : work;
}

void SweepBudget::record_merge() {
  credit_ += kCreditPerMerge;
}

void SweepBudget::record(uint32_t node, Finding finding, uint64_t work, bool is_output) {
  if (is_output && finding == Finding::kUnknown) has_credit_for_outputs_ = false;
  const auto amount = static_cast<int64_t>(work);
  if (finding != Finding::kEqual && has_credit()) wasted_work_ += work;
  credit_ += finding == Finding::kEqual ? kCreditPerSuccess * amount : -amount;
  if (finding == Finding::kUnknown && doubts_[node] < kMaxHalvings) ++doubts_[node];
}

}  // namespace tcsexam::cec
