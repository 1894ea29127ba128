#include "cec/workers.h"

#include <algorithm>

#include "base/threads.h"
#include "cec/cone_enumeration.h"
#include "cec/equal_literals.h"

namespace tcsexam::cec {
namespace {

constexpr uint8_t kNoWorker = UINT8_MAX;

// For each node, the number of its stretch. Numbers come round again, which costs only balance.
std::vector<uint8_t> stretches_of(const Network& network) {
  EqualLiterals connected(network.num_nodes());
  const auto connect = [&](uint32_t one, uint32_t other) {
    if (network.sides[one] == kBothSides || network.sides[other] == kBothSides) return;
    connected.join(literal_of(one), literal_of(other));
  };
  for (uint32_t node = network.first_gate(); node < network.num_nodes(); ++node) {
    connect(node, node_of(network.gates[node].left));
    connect(node, node_of(network.gates[node].right));
  }
  for (const OutputPair& pair : network.outputs) connect(node_of(pair.a), node_of(pair.b));
  std::vector<uint8_t> stretches(network.num_nodes());
  uint8_t next = 0;
  for (uint32_t node = network.first_gate(); node < network.num_nodes(); ++node) {
    if (network.sides[node] == kBothSides) continue;
    const uint32_t lowest = node_of(connected.lowest(literal_of(node)));
    stretches[node] = lowest == node ? next++ : stretches[lowest];
  }
  return stretches;
}

}  // namespace

Workers::Workers(const Network& source, const Graph& graph, Context& context)
    : source_(source), graph_(graph), context_(context) {
  workers_.fill(kNoWorker);
  for (uint32_t worker = 0; worker < kNumWorkers; ++worker) {
    sat::ProofLog* log = context.certificate ? &context.certificate->log(worker) : nullptr;
    provers_.emplace_back(graph, context, log);
  }
}

uint32_t Workers::worker_of(uint32_t node) {
  if (source_.sides[node] == kBothSides) return 0;
  if (stretches_.empty()) stretches_ = stretches_of(source_);
  uint8_t& worker = workers_[stretches_[node]];
  if (worker == kNoWorker) worker = num_stretches_++ % kNumWorkers;
  return worker;
}

SatProver& Workers::prover_for(const Query& query) {
  const uint32_t worker = worker_of(query.node);
  last_queries_[worker] = ++num_queries_;
  return provers_[worker];
}

void Workers::solve_quickly(Query& query) {
  const Stopwatch stopwatch(context_, &Statistics::sat_s);
  SatProver& prover = prover_for(query);
  const uint64_t ticks_before = prover.effort().ticks;
  query.result = prover.compare(query.x, query.y, query.work);
  query.work = prover.effort().ticks - ticks_before;
  account(query.work);
}

void Workers::solve_together(std::span<Query> queries) {
  const Stopwatch stopwatch(context_, &Statistics::sat_s);
  std::vector<SatProver*> provers;
  for (const Query& query : queries) provers.push_back(&prover_for(query));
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

// Brings the statistics up to date, frees the solvers that stand idle, and checks the memory.
void Workers::account(uint64_t work) {
  sat::Effort total;
  uint64_t bytes = kBytesPerNode * source_.num_nodes();
  for (uint32_t worker = 0; worker < kNumWorkers; ++worker) {
    SatProver& prover = provers_[worker];
    const uint64_t idle_queries = num_queries_ - last_queries_[worker];
    if (prover.num_variables() > 0 &&
        idle_queries > context_.options.tuning.query.max_idle_queries) {
      prover.restart_solver();
    }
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
