// The provers of a sweep, and the threads that run them.
//
// Queries on one stretch of differing logic need each other's lemmas, so they all go, in turn, to
// the solver of one worker. Stretches that touch only through shared logic get different workers,
// and workers run side by side on the frozen graph. The number of workers is fixed: threads decide
// only which of them run at the same moment, and never what one of them finds.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "cec/context.h"
#include "cec/rewriter.h"
#include "cec/sat_prover.h"

namespace tcsexam::cec {

constexpr uint32_t kNumWorkers = 8;
static_assert(kNumWorkers <= sat::Proof::kMaxLogs);

struct Query {
  uint32_t node;  // These two are nodes of the source...
  uint32_t partner;
  Literal x;  // ...and these are what they stand for in the graph.
  Literal y;
  uint64_t work;             // Allowed, and afterwards spent.
  uint64_t shared_work = 0;  // The part of that which a team could do beside the rest.
  Comparison result{};
};

class Workers {
 public:
  Workers(const Network& source, const Graph& graph, Context& context);

  uint32_t worker_of(uint32_t node);

  // By SAT alone, on this thread.
  void solve_quickly(Query& query);
  // By SAT or by enumeration. No two of the queries share a worker.
  void solve_together(std::span<Query> queries);

 private:
  SatProver& prover_for(const Query& query);
  void solve_hard(Query& query, SatProver& prover) const;
  void account(uint64_t work);

  const Network& source_;
  const Graph& graph_;
  Context& context_;
  std::deque<SatProver> provers_;
  std::vector<uint8_t> stretches_;              // By node of the source.
  std::array<uint8_t, UINT8_MAX + 1> workers_;  // By stretch.
  std::array<uint64_t, kNumWorkers> last_queries_{};
  uint64_t num_queries_ = 0;
  uint32_t num_stretches_ = 0;
  sat::Effort accounted_;
};

}  // namespace tcsexam::cec
