#include "cec/sweep_budget.h"

#include <algorithm>

namespace tcsexam::cec {
namespace {

constexpr int64_t kMaxCredit = int64_t{1} << 60;

int64_t credit_of(uint64_t count, uint64_t work) {
  return work > kMaxCredit / count ? kMaxCredit : static_cast<int64_t>(count * work);
}

}  // namespace

SweepBudget::SweepBudget(const Network& network, SweepLimits limits, const SweepOptions& options)
    : network_(network),
      options_(options),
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

uint64_t SweepBudget::work_for(uint32_t node, uint32_t partner, bool is_output, bool is_crowded,
                               uint64_t pending_work) const {
  if (is_output && has_credit_for_outputs_) {
    return limits_.query_work *
           (doubts_[node] <= options_.output_doubts ? options_.output_factor : 1);
  }
  // The second circuit is the optimised one as a rule, so its constants are worth more.
  const uint8_t sides = network_.sides[node];
  const uint8_t other_sides = network_.sides[partner];
  const bool within_side = partner == 0 ? sides != kSideB : sides == other_sides;
  // The first sweep gives way to the other provers sooner than the later ones.
  const uint64_t first_failures = limits_.thorough ? 0 : failures_in_row_;
  uint64_t halvings = options_.halvings_per_doubt * doubts_[node] + first_failures +
                      waste_in_row_ / limits_.query_work;
  if (within_side) {
    halvings += options_.halvings_within_side;
  } else if (is_crowded && limits_.query_work > options_.small_query_work) {
    halvings += options_.halvings_in_crowd;
  } else if (other_sides == kBothSides) {
    halvings += options_.halvings_if_shared;
  }
  uint64_t work = halved(limits_.query_work, halvings);
  if (doubts_[node] < options_.few_doubts && !within_side) {
    const uint64_t local =
        halved(options_.local_work, first_failures / options_.failures_per_local_halving);
    work = std::max({work, local, options_.least_work});
  }
  const auto pending_credit =
      static_cast<int64_t>(pending_work) - options_.pending_patience * first_credit_;
  if (credit_ <= std::max<int64_t>(pending_credit, 0)) {
    const bool involves_b = sides == kSideB || other_sides == kSideB;
    const uint64_t most = credit_ > -first_credit_ ? options_.local_work : options_.least_work;
    work = involves_b && !within_side ? std::min(work, most) : 0;
  }
  return work < options_.least_work ? 0 : work;
}

uint64_t SweepBudget::halved(uint64_t work, uint64_t times) const {
  return work >> std::min<uint64_t>(times, options_.max_halvings);
}

void SweepBudget::record_merge() {
  credit_ += options_.credit_per_merge;
}

void SweepBudget::record(uint32_t node, Finding finding, uint64_t work, bool is_output) {
  if (is_output && finding == Finding::kUnknown) has_credit_for_outputs_ = false;
  const auto amount = static_cast<int64_t>(work);
  if (finding != Finding::kEqual && has_credit()) wasted_work_ += work;
  credit_ += finding == Finding::kEqual ? options_.credit_per_success * amount : -amount;
  if (finding == Finding::kEqual) failures_in_row_ = waste_in_row_ = 0;
  if (finding != Finding::kUnknown) return;
  ++failures_in_row_;
  waste_in_row_ += work;
  if (doubts_[node] < options_.max_halvings) ++doubts_[node];
}

}  // namespace tcsexam::cec
