// Decides by SAT whether two nodes are equal, looking at as little of their cones as it can.
//
// The solver first sees only the gates down to the nearest points that both circuits share, with
// those points free. Unsatisfiable there is a proof. Satisfiable is a counterexample only if the
// model rests on inputs alone; otherwise the window grows. Cells and lemmas stay loaded from one
// query to the next. A query that turns out hard goes to a team of solvers.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "cec/cells.h"
#include "cec/certificate.h"
#include "cec/comparison.h"
#include "cec/context.h"
#include "cec/node_map.h"
#include "cec/rewriter.h"
#include "sat/cubes.h"
#include "sat/team.h"

namespace tcsexam::cec {

class SatProver {
 public:
  // `log` may be null.
  SatProver(const Graph& graph, const Context& context, sat::ProofLog* log);
  SatProver(const SatProver&) = delete;  // The solver calls back.

  // `x` is a gate, and `y` belongs to another node. Repeating the last query continues it.
  Comparison compare(Literal x, Literal y, uint64_t work);

  // Forgets all cells and lemmas.
  void restart_solver();

  size_t num_variables() const { return nodes_.size(); }
  const sat::Effort& effort() const { return effort_; }
  sat::ProofLog* log() const { return log_; }
  size_t memory_bytes() const;

 private:
  struct Covers {
    std::vector<sat::Cube> on;
    std::vector<sat::Cube> off;
  };

  void start(Literal x, Literal y);
  Literal solver_literal(Literal literal);
  void load_cell(sat::Variable variable);
  void add_cubes(const std::vector<sat::Cube>& cubes, Literal output, const sat::Cell& cell);
  sat::StepId justify(std::span<const Literal> clause);
  void reach(sat::Variable variable);
  void open_near_gates(size_t num_cells, uint64_t tick_limit);
  void widen_window(size_t num_cells, uint64_t tick_limit);
  sat::Answer refute_goals(uint64_t tick_limit);
  bool model_rests_on_inputs() const;
  Pattern pattern_of_model() const;
  Link link_to_constant(sat::StepId unit);

  const Graph& graph_;
  const QueryOptions& options_;
  sat::ProofLog* log_;
  const std::function<void()>& poll_;
  std::optional<sat::Deriver> deriver_;
  CellFinder cell_finder_;
  std::unordered_map<WordTable, Covers> covers_;
  sat::Effort effort_;
  std::optional<sat::Solver> solver_;
  sat::Team team_;
  NodeMap variables_;
  std::vector<uint32_t> nodes_;  // By variable.
  // With a log: the gates of each loaded cell, from its lowest to its root, and by variable where
  // they start.
  std::vector<uint32_t> cell_gates_;
  std::vector<size_t> cell_starts_;
  size_t largest_window_ = 0;
  std::vector<Literal> clause_;
  std::vector<Literal> named_clause_;

  // The query under way: x without y is to be refuted, and y without x.
  Literal x_ = kFalse;
  Literal y_ = kFalse;
  std::vector<sat::Goal> goals_;
  // Its window, as a queue whose front is open, and the shared gates that wait for it to widen.
  std::vector<sat::Variable> near_;
  size_t num_opened_ = 0;
  std::vector<sat::Variable> far_;
};

}  // namespace tcsexam::cec
