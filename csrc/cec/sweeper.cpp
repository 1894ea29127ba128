#include "cec/sweeper.h"

#include <algorithm>

#include "base/threads.h"

namespace tcsexam::cec {
namespace {

constexpr uint32_t kVisitsBetweenPolls = 1024;
constexpr uint64_t kBytesPerNode = 160;
constexpr uint8_t kMaxDoubt = 30;

}  // namespace

Sweeper::Sweeper(const Network& source, const ClassKeys& keys, SweepLimits limits, Context& context)
    : source_(source),
      limits_(limits),
      context_(context),
      statistics_(context.statistics),
      rewriter_(source, context.certificate_or_null()),
      classes_(source, keys),
      simulator_(source),
      windows_(rewriter_.target(), source.num_nodes()),
      states_(source.num_nodes(), kUnbuilt),
      doubts_(source.num_nodes()),
      first_waiter_(source.num_nodes()),
      next_waiter_(source.num_nodes()),
      next_unvisited_(source.first_gate()) {
  std::fill_n(states_.begin(), source.first_gate(), kSettled);
  for (uint32_t lane = 0; lane < kNumLanes; ++lane) {
    sat::ProofLog* log = context.certificate ? &context.certificate->log(lane) : nullptr;
    lanes_.emplace_back(rewriter_.target(), log, context.poll);
  }
}

void Sweeper::run() {
  while (true) {
    advance();
    if (!patterns_.empty()) {
      simulate_counterexamples();
    } else if (!hard_.empty()) {
      solve_hard_queries();
    } else {
      return;
    }
  }
}

std::vector<uint32_t> Sweeper::open_outputs() const {
  std::vector<uint32_t> open;
  for (const OutputPair& pair : source_.outputs) {
    const bool settled =
        states_[node_of(pair.a)] == kSettled && states_[node_of(pair.b)] == kSettled;
    if (!settled || rewriter_.image(pair.a) != rewriter_.image(pair.b)) open.push_back(pair.index);
  }
  return open;
}

Sweeper::Outcome Sweeper::finish() && {
  auto [network, origins] = std::move(rewriter_).finish();
  return {std::move(network), classes_.keys_of(origins)};
}

// Visits nodes until none is left, or finding counterexamples has cost as much as using them will.
void Sweeper::advance() {
  const uint64_t simulation_work = source_.num_nodes() * 50 / 100;
  for (uint32_t visits = 0; refutation_work_ <= simulation_work; ++visits) {
    if (visits % kVisitsBetweenPolls == 0) context_.poll();
    if (!woken_.empty()) {
      const uint32_t node = woken_.top();
      woken_.pop();
      visit(node);
    } else if (next_unvisited_ < source_.num_nodes()) {
      visit(next_unvisited_++);
    } else {
      return;
    }
  }
}

void Sweeper::visit(uint32_t node) {
  if (states_[node] == kUnbuilt) {
    const uint32_t left = node_of(source_.gates[node].left);
    const uint32_t right = node_of(source_.gates[node].right);
    if (wait_for(right, node) || wait_for(left, node)) return;
    rewriter_.translate(node);
    states_[node] = kBuilt;
    doubts_[node] = std::max(doubts_[left], doubts_[right]);
  }
  const uint32_t owner = rewriter_.owner(node_of(rewriter_.image(literal_of(node))));
  if (owner == node) {
    attempt(node);
  } else if (!wait_for(owner, node)) {
    rewriter_.follow_owner(node);
    doubts_[node] = doubts_[owner];
    classes_.remove(node);
    settle(node);
  }
}

bool Sweeper::wait_for(uint32_t blocker, uint32_t node) {
  if (states_[blocker] == kSettled) return false;
  next_waiter_[node] = std::exchange(first_waiter_[blocker], node);
  return true;
}

void Sweeper::attempt(uint32_t node) {
  const uint32_t leader = classes_.leader(node);
  if (leader == Classes::kNone) return keep(node);
  const uint32_t latest = classes_.latest(node);
  if (merge_by_window(node, leader) || (latest != leader && merge_by_window(node, latest))) return;
  const bool useful = limits_.thorough || classes_.joins_sides(node);
  if (!useful || !context_.options.methods.sat || statistics_.work >= limits_.work) {
    return keep(node);
  }

  const uint64_t conflicts = limits_.conflicts >> (1 * doubts_[node]);
  const uint64_t quick_conflicts = 100;
  Query query{node, leader, {std::clamp<uint64_t>(conflicts, 10, quick_conflicts)}, {}};
  const uint64_t work_before = statistics_.work;
  {
    const Context::Stopwatch stopwatch(context_, statistics_.sat_s);
    solve(query, 0);
    account();
  }
  if (query.result.finding == Finding::kUnequal) refutation_work_ += statistics_.work - work_before;
  if (query.result.finding == Finding::kUnknown && conflicts > quick_conflicts) {
    query.limits.conflicts = conflicts;
    hard_.push_back(std::move(query));
  } else {
    apply(query);
  }
}

bool Sweeper::merge_by_window(uint32_t node, uint32_t partner) {
  if (context_.certificate || !context_.options.methods.windows) return false;
  if (!windows_.proves(rewriter_.image(literal_of(node)), candidate(node, partner))) return false;
  ++statistics_.window_merges;
  merge(node, partner, {});
  return true;
}

Literal Sweeper::candidate(uint32_t node, uint32_t partner) const {
  return rewriter_.image(classes_.aligned(partner, node));
}

void Sweeper::solve(Query& query, uint32_t lane) {
  const Literal x = rewriter_.image(literal_of(query.node));
  const Literal y = candidate(query.node, query.partner);
  query.result = lanes_[lane].compare(x, y, query.limits);
}

void Sweeper::apply(Query& query) {
  switch (query.result.finding) {
    case Finding::kEqual:
      ++statistics_.sat_merges;
      return merge(query.node, query.partner, query.result.link);
    case Finding::kUnequal:
      ++statistics_.sat_refutations;
      refuted_.emplace_back(query.node, query.partner);
      return patterns_.push_back(std::move(query.result.pattern));
    case Finding::kUnknown:
      ++statistics_.sat_failures;
      doubts_[query.node] += doubts_[query.node] < kMaxDoubt;
      return keep(query.node);
  }
}

void Sweeper::keep(uint32_t node) {
  classes_.keep(node);
  settle(node);
}

void Sweeper::merge(uint32_t node, uint32_t partner, Link link) {
  rewriter_.merge(node, candidate(node, partner), link);
  doubts_[node] = doubts_[partner];
  classes_.remove(node);
  settle(node);
}

void Sweeper::settle(uint32_t node) {
  states_[node] = kSettled;
  for (uint32_t waiter = first_waiter_[node]; waiter != 0; waiter = next_waiter_[waiter]) {
    woken_.push(waiter);
  }
}

void Sweeper::solve_hard_queries() {
  const Context::Stopwatch stopwatch(context_, statistics_.sat_s);
  std::vector<Query> wave;
  std::ranges::sort(hard_, std::greater(), &Query::node);
  for (; !hard_.empty() && wave.size() < (size_t)8; hard_.pop_back()) {
    Query& query = hard_.back();
    if (classes_.together(query.node, query.partner) && statistics_.work < limits_.work) {
      query.limits.ticks = limits_.work - statistics_.work;
      wave.push_back(std::move(query));
    } else {
      woken_.push(query.node);
    }
  }
  const size_t num_lanes = std::min<size_t>(wave.size(), 1);
  parallel_for(context_.control, num_lanes, [&](size_t lane, unsigned) {
    for (size_t index = lane; index < wave.size(); index += num_lanes) {
      solve(wave[index], static_cast<uint32_t>(lane));
    }
  });
  account();
  for (Query& query : wave) apply(query);
}

void Sweeper::simulate_counterexamples() {
  const Context::Stopwatch stopwatch(context_, statistics_.simulation_s);
  for (std::span<const Pattern> rest = patterns_; !rest.empty();) {
    rest = rest.subspan(fill_patterns(simulator_.inputs(), rest, statistics_.patterns));
    simulate_inputs();
  }
  for (const auto& [node, partner] : refuted_) {
    if (classes_.together(node, partner)) {
      keep(node);  // Their values collided in a hash.
    } else {
      woken_.push(node);
    }
  }
  patterns_.clear();
  refuted_.clear();
  refutation_work_ = 0;
}

void Sweeper::simulate_inputs() {
  context_.poll();
  simulator_.run();
  if (auto inputs = simulator_.find_difference()) throw Difference{std::move(*inputs)};
  statistics_.patterns += Block::kColumns;
  statistics_.work += (source_.num_nodes() + classes_.num_candidates()) / 2;
  classes_.refine(simulator_);
}

// Brings the statistics up to date with the lanes, and checks their memory.
void Sweeper::account() {
  sat::Effort total;
  uint64_t bytes = kBytesPerNode * source_.num_nodes();
  for (const SatProver& lane : lanes_) {
    total.conflicts += lane.effort().conflicts;
    total.ticks += lane.effort().ticks;
    bytes += lane.memory_bytes();
  }
  statistics_.conflicts += total.conflicts - accounted_.conflicts;
  statistics_.work += total.ticks - accounted_.ticks;
  accounted_ = total;
  context_.check_memory(bytes);
}

}  // namespace tcsexam::cec
