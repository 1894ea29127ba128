// One sweep: rebuilds the network from the inputs up, merging each gate that is proved equal to an
// earlier one.
//
// A new gate is compared with a member of its class, by truth tables over a window and then by a
// short SAT query. If neither settles it, it is set aside, and all that is built on it waits. When
// nothing else can go on, the counterexamples found meanwhile are simulated together, and then the
// hard queries are taken up, lowest first.
#pragma once

#include <array>
#include <map>
#include <unordered_map>
#include <vector>

#include "cec/agenda.h"
#include "cec/classes.h"
#include "cec/context.h"
#include "cec/refiner.h"
#include "cec/rewriter.h"
#include "cec/sweep_budget.h"
#include "cec/window.h"
#include "cec/workers.h"

namespace tcsexam::cec {

class Sweeper {
 public:
  Sweeper(const Network& source, SweepLimits limits, Context& context);

  // Throws Difference, and whatever the context throws.
  void run();
  // At any time, also after run() has thrown.
  std::vector<uint32_t> open_outputs() const;
  // Also hands back the classes, which it took from the context.
  Reduction finish() &&;

 private:
  void advance();
  void visit(uint32_t node);
  void attempt(uint32_t node);
  bool merge_by_window(uint32_t node, uint32_t partner);
  void merge_in_window(uint32_t node, uint32_t partner);
  uint32_t find_neighbour(uint32_t node);
  uint32_t output_partner(uint32_t node) const;
  uint32_t nearest_partner(uint32_t node) const;
  uint64_t work_for(uint32_t node, uint32_t partner, uint64_t pending_work) const;
  void start_query(uint32_t node, uint32_t partner);
  void apply(Query& query, bool was_hard);
  void keep(uint32_t node);
  void merge(uint32_t node, uint32_t partner, Link link);
  void use_counterexamples();
  size_t num_hard() const;
  bool solve_hard_queries();

  Literal image_of(uint32_t node) const { return rewriter_.image(literal_of(node)); }
  Literal candidate(uint32_t node, uint32_t partner) const {
    return rewriter_.image(classes_.aligned(partner, node));
  }
  bool is_paired_output(uint32_t node, uint32_t partner) const {
    return output_partner(node) == partner;
  }

  const Network& source_;
  const SweepLimits limits_;
  Context& context_;
  const SweepOptions& options_;
  Rewriter rewriter_;
  Classes classes_;
  Agenda agenda_;
  SweepBudget budget_;
  Refiner refiner_;
  WindowProver windows_;
  std::optional<sat::Deriver> deriver_;  // For the windows, if certifying.
  Workers workers_;
  std::vector<uint8_t> is_built_;
  std::unordered_map<uint32_t, uint32_t> other_outputs_;     // Each node of a pair to the other.
  std::array<std::map<uint32_t, Query>, kNumWorkers> hard_;  // By worker and node.
  std::vector<std::pair<uint32_t, uint32_t>> refuted_;       // Node and partner.
};

}  // namespace tcsexam::cec
