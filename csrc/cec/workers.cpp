#include "cec/workers.h"

#include <algorithm>
#include <numeric>

#include "base/threads.h"
#include "cec/cone_enumeration.h"

namespace tcsexam::cec {
namespace {

constexpr uint8_t kNoWorker = UINT8_MAX;

}  // namespace

Workers::Workers(const Network& source, const Graph& graph, Context& context)
    : source_(source), graph_(graph), context_(context) {
  for (uint32_t worker = 0; worker < kNumWorkers; ++worker) {
    sat::ProofLog* log = context.certificate ? &context.certificate->log(worker) : nullptr;
    provers_.emplace_back(graph, context, log);
  }
}

uint32_t Workers::worker_of(uint32_t node) {
  if (source_.sides[node] == kBothSides) return 0;
  if (parents_.empty()) find_stretches();
  uint8_t& worker = workers_[stretch_of(node)];
  if (worker == kNoWorker) worker = num_stretches_++ % kNumWorkers;
  return worker;
}

void Workers::find_stretches() {
  workers_.assign(source_.num_nodes(), kNoWorker);
  parents_.resize(source_.num_nodes());
  std::iota(parents_.begin(), parents_.end(), 0);
  const auto connect = [&](uint32_t one, uint32_t other) {
    if (source_.sides[one] == kBothSides || source_.sides[other] == kBothSides) return;
    const uint32_t root = stretch_of(one);
    const uint32_t other_root = stretch_of(other);
    parents_[std::max(root, other_root)] = std::min(root, other_root);
  };
  for (uint32_t node = source_.first_gate(); node < source_.num_nodes(); ++node) {
    connect(node, node_of(source_.gates[node].left));
    connect(node, node_of(source_.gates[node].right));
  }
  for (const OutputPair& pair : source_.outputs) connect(node_of(pair.a), node_of(pair.b));
}

uint32_t Workers::stretch_of(uint32_t node) {
  while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
  return node;
}

void Workers::solve_quickly(Query& query) {
  const Stopwatch stopwatch(context_, &Statistics::sat_s);
  SatProver& prover = provers_[worker_of(query.node)];
  const uint64_t ticks_before = prover.effort().ticks;
  query.result = prover.compare(query.x, query.y, query.work);
  query.work = prover.effort().ticks - ticks_before;
  account(query.work);
}

void Workers::solve_together(std::span<Query> queries) {
  const Stopwatch stopwatch(context_, &Statistics::sat_s);
  std::vector<SatProver*> provers;
  for (const Query& query : queries) provers.push_back(&provers_[worker_of(query.node)]);
  context_.threads.for_each(
      queries.size(), [&](size_t index, unsigned) { solve_hard(queries[index], *provers[index]); });
  uint64_t work = 0;
  uint64_t longest = 0;
  for (const Query& query : queries) {
    work += query.work;
    longest = std::max(longest, query.work - query.shared_work);
  }
  context_.statistics.shared_work += work - longest;
  account(work);
}

void Workers::solve_hard(Query& query, SatProver& prover) const {
  const uint64_t allowed = query.work;
  const uint64_t first_work = context_.options.tuning.query.work_before_enumeration;
  const sat::Effort before = prover.effort();
  uint64_t enumeration_work = 0;
  query.result = prover.compare(query.x, query.y, std::min(allowed, first_work));
  const auto is_open = [&] { return query.result.finding == Finding::kUnknown; };
  if (is_open() && context_.options.methods.exhaustive) {
    query.result = enumerate_cones(graph_, query.x, query.y, allowed, context_, prover.log(),
                                   enumeration_work);
  }
  if (is_open() && allowed > first_work) {
    query.result = prover.compare(query.x, query.y, allowed - first_work);
  }
  query.work = prover.effort().ticks - before.ticks + enumeration_work;
  query.shared_work = prover.effort().shared_ticks - before.shared_ticks;
}

// Brings the statistics up to date, and checks the memory.
void Workers::account(uint64_t work) {
  sat::Effort total;
  uint64_t bytes = kBytesPerNode * source_.num_nodes();
  for (const SatProver& prover : provers_) {
    total.conflicts += prover.effort().conflicts;
    total.splits += prover.effort().splits;
    bytes += prover.memory_bytes();
  }
  context_.statistics.conflicts += total.conflicts - accounted_.conflicts;
  context_.statistics.sat_splits += total.splits - accounted_.splits;
  accounted_ = total;
  context_.statistics.work += work;
  context_.check_memory(bytes);
}

}  // namespace tcsexam::cec
