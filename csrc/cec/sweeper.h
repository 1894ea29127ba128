// One sweep: rebuilds the network from the inputs up, merging each gate that is proved equal to an
// earlier one.
//
// A new gate is compared with the leader of its class, by a truth-table window and then by a short
// SAT query. If neither settles it, it waits, and so does all that is built on it. When nothing
// else can go on, the counterexamples found meanwhile are simulated together, and the hard queries
// run side by side on the frozen graph.
//
// Hard queries are dealt to a fixed number of lanes, each with a solver of its own, and their
// results are applied in node order. Threads only decide which lanes run at the same time, so every
// step, and with it the verdict, is the same on any number of them.
#pragma once

#include <deque>
#include <queue>
#include <vector>

#include "cec/classes.h"
#include "cec/context.h"
#include "cec/rewriter.h"
#include "cec/sat_prover.h"
#include "cec/window.h"

namespace tcsexam::cec {

constexpr uint32_t kNumLanes = 8;

struct SweepLimits {
  uint64_t conflicts;  // For one hard query.
  uint64_t work;       // Once the statistics show so much, no further query starts.
  bool thorough;       // Whether nodes that serve the same circuits are compared by SAT too.
};

class Sweeper {
 public:
  Sweeper(const Network& source, const ClassKeys& keys, SweepLimits limits, Context& context);

  // Throws Difference, and whatever the context's limits throw.
  void run();
  // At any time, also after run() has thrown.
  std::vector<uint32_t> open_outputs() const;

  struct Outcome {
    Network network;
    ClassKeys keys;
  };
  Outcome finish() &&;

 private:
  enum State : uint8_t { kUnbuilt, kBuilt, kSettled };

  struct Query {
    uint32_t node;
    uint32_t partner;
    QueryLimits limits;
    Comparison result;
  };

  void advance();
  void visit(uint32_t node);
  bool wait_for(uint32_t blocker, uint32_t node);
  void attempt(uint32_t node);
  bool merge_by_window(uint32_t node, uint32_t partner);
  Literal candidate(uint32_t node, uint32_t partner) const;
  void solve(Query& query, uint32_t lane);
  void apply(Query& query);
  void keep(uint32_t node);
  void merge(uint32_t node, uint32_t partner, Link link);
  void settle(uint32_t node);
  void solve_hard_queries();
  void simulate_counterexamples();
  void simulate_inputs();
  void account();

  const Network& source_;
  const SweepLimits limits_;
  Context& context_;
  Statistics& statistics_;
  Rewriter rewriter_;
  Classes classes_;
  Simulator simulator_;
  WindowProver windows_;
  std::deque<SatProver> lanes_;
  sat::Effort accounted_;

  std::vector<State> states_;
  std::vector<uint8_t> doubts_;  // The failed queries on a path to the node since the last merge.
  std::vector<uint32_t> first_waiter_;  // Lists of the nodes that wait for each node.
  std::vector<uint32_t> next_waiter_;
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> woken_;
  uint32_t next_unvisited_;

  std::vector<Query> hard_;
  std::vector<std::pair<uint32_t, uint32_t>> refuted_;  // Node and partner, for each pattern.
  std::vector<Pattern> patterns_;
  uint64_t refutation_work_ = 0;
};

}  // namespace tcsexam::cec
