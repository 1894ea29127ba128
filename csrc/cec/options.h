// What goes into the equivalence engine, and what comes out.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cec/tuning.h"

namespace tcsexam::cec {

using TextSink = std::function<void(std::string_view)>;

// What another SAT solver made of a formula. A model is checked before it is believed.
struct OutsideAnswer {
  std::optional<bool> satisfiable;  // Empty if its conflicts ran out.
  // The DIMACS literals of a model, or the numbers of an LRAT proof without its deletions.
  std::vector<int32_t> numbers;
};

// Takes DIMACS clauses, each closed by a zero, a number of conflicts, and whether a proof is
// wanted.
using OutsideSolver = std::function<OutsideAnswer(const std::vector<int32_t>&, uint64_t, bool)>;

// Tests switch methods off, so that each is seen to be sound alone. Hashing always runs.
struct Methods {
  bool simulation = true;  // Without it, all nodes start in one class.
  bool windows = true;
  bool sat = true;
  bool exhaustive = true;
};

struct Options {
  Tuning tuning;
  Methods methods;
  std::set<std::string> disabled;    // Provers, by name.
  uint64_t work_limit = UINT64_MAX;  // For each prover, whatever the budget is.
  std::optional<uint64_t> memory_limit_bytes;
  OutsideSolver outside_solver;  // For what sweeping leaves. May be empty.
  // If set, an equivalence is written to both.
  TextSink formula_sink;
  TextSink proof_sink;
};

struct ProverStatistics {
  std::string name;
  uint64_t turns = 0;
  uint64_t work = 0;
  uint64_t gates_removed = 0;
  double seconds = 0;  // Wall time.
};

struct Statistics {
  std::vector<ProverStatistics> provers;
  uint64_t gates = 0;  // Of both circuits.
  uint64_t gates_after_hashing = 0;
  uint64_t gates_left = 0;
  uint64_t sweeps = 0;
  uint64_t patterns = 0;
  uint64_t window_merges = 0;
  uint64_t sat_merges = 0;
  uint64_t sat_refutations = 0;
  uint64_t sat_failures = 0;
  uint64_t conflicts = 0;
  uint64_t sat_splits = 0;
  uint64_t exhaustive_proofs = 0;
  uint64_t proof_steps = 0;
  uint64_t work = 0;         // In the solver's ticks. This is what the budget limits.
  uint64_t shared_work = 0;  // The part of it that further threads could take off the first.

  // Wall time. Sweeping is windows, rehashing and bookkeeping.
  double hashing_s = 0;
  double simulation_s = 0;
  double sweeping_s = 0;
  double sat_s = 0;
  double exhaustive_s = 0;
  double outside_solver_s = 0;
  double proof_writing_s = 0;
};

enum class Status { kEquivalent, kDifferent, kUndecided };

struct Result {
  Status status = Status::kUndecided;
  uint32_t output = 0;                 // If different: the first one that differs on...
  std::vector<bool> counterexample;    // ...these inputs.
  std::string reason;                  // If undecided: the limit that was reached.
  std::vector<uint32_t> open_outputs;  // If undecided.
  bool has_parts = false;              // Whether its proof has steps beyond LRAT.
  Statistics statistics;
};

}  // namespace tcsexam::cec
