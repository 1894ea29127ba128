// An incremental, conflict-driven SAT solver that knows its formula to be a circuit.
//
// It is made for very many small queries on one large circuit, and differs from a general solver in
// two ways.
//
// - A query sees only the variables that were activated for it. A clause with an inactive variable
//   counts as satisfied. Ignoring clauses can lose a refutation but cannot invent one. Nothing
//   stays assigned between queries, so the cost of one does not grow with what was loaded before.
// - A variable may be the output of a cell, a function of up to six other variables. At first,
//   decisions go only to cells whose value their fan-ins do not force yet. When there is none, the
//   assignment extends to the whole circuit, whatever the unassigned inputs are. A query that turns
//   out to be hard goes on with the usual decisions by activity.
//
// Queries are assumptions, so every learned clause follows from the added ones and is kept.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "circuit/aig.h"
#include "circuit/word_table.h"
#include "sat/heap.h"
#include "sat/proof.h"
#include "sat/restarts.h"

namespace tcsexam::sat {

using Variable = uint32_t;

struct Cell {
  WordTable function = 0;
  uint32_t size = 0;  // Zero for a variable that no cell defines.
  std::array<Variable, kNumWordInputs> fanins{};
};

enum class Answer { kSatisfiable, kUnsatisfiable, kUnknown };

// All only grow. A tick is about one visit to a clause.
struct Effort {
  uint64_t conflicts = 0;
  uint64_t splits = 0;  // Of one cube into two.
  uint64_t ticks = 0;
  uint64_t shared_ticks = 0;  // Those that further threads could take off the first.
};

class Solver {
 public:
  // Logs the proof of a clause that was added. Most are never cited, so it is called on demand.
  using Justify = std::function<StepId(std::span<const Literal>)>;

  // `log` may be null. `poll` is called now and then, and may throw; the solver is then unusable.
  Solver(ProofLog* log, Justify justify, Effort& effort, const std::function<void()>& poll)
      : log_(log), justify_(std::move(justify)), effort_(effort), poll_(poll) {}
  // An empty solver with the other's log, for copy_from().
  Solver(const Solver& other, Effort& effort)
      : Solver(other.log_, other.justify_, effort, other.poll_) {}

  Effort& effort() const { return effort_; }

  // `name` is the variable's number in the proof.
  Variable add_variable(uint32_t name);
  size_t num_variables() const { return variables_.size(); }
  size_t memory_bytes() const;

  // The caller also adds the cell's clauses, each of at least two distinct variables.
  void define(Variable variable, const Cell& cell) { cells_[variable] = cell; }
  void add_clause(std::span<const Literal> literals);
  const Cell& cell(Variable variable) const { return cells_[variable]; }

  // A variable takes part in queries once active; its cell is justified only once opened, which
  // needs all its fan-ins active.
  void activate(Variable variable);
  void open(Variable variable) { variables_[variable].is_open = true; }
  bool is_active(Variable variable) const { return values_[literal_of(variable)] != kInactive; }
  bool is_open(Variable variable) const { return variables_[variable].is_open; }
  void deactivate_all();

  // The assumptions are on distinct active variables. Gives up when the ticks reach the limit.
  Answer solve(std::span<const Literal> assumptions, uint64_t tick_limit);

  // After kSatisfiable: the literals that were true.
  std::span<const Literal> model() const { return model_; }
  // After kUnsatisfiable, with a log: the clause of the negated assumptions.
  StepId refutation() const { return refutation_; }

  // rounds.cpp: for a team. Between begin_rounds() and end_rounds() the window stays as it is,
  // decisions go by activity, and resume() takes the place of solve().
  using Lemmas = std::vector<uint32_t>;  // Laid out as in the arena.
  void begin_rounds();
  void end_rounds() { reset_decisions(); }
  // The first only copies memory. The second, on any thread, keeps what lies within the window.
  void copy_from(const Solver& other);
  void begin_rounds_as_copy();
  Answer resume(std::span<const Literal> assumptions, uint64_t tick_limit);
  // If the last search gave up on these assumptions: the most active variable that they leave free.
  std::optional<Literal> splitting_literal(std::span<const Literal> assumptions) const;
  // Those learned since either was last called.
  void give_lemmas(Lemmas& lemmas, uint32_t max_glue);
  void take_lemmas(const Lemmas& lemmas);
  void take_model(const Solver& other) { model_ = other.model_; }
  StepId log_refutation(std::span<const Literal> assumptions, std::span<const StepId> hints);

 private:
  using ClauseRef = uint32_t;  // An offset into the arena.
  static constexpr ClauseRef kNoClause = 0;
  static constexpr size_t kFirstLearnedLimit = 2000;

  // A positive value satisfies a clause.
  enum Value : int8_t { kIsFalse = -1, kUnassigned = 0, kIsTrue = 1, kInactive = 2 };
  enum Mark : uint8_t { kUnmarked, kInClause, kImplied, kNotImplied, kCited };

  // A clause is these words of the arena, followed by its literals.
  enum Header : uint32_t { kSize, kStep, kQuality, kHeaderWords };
  // The quality holds the reductions that a lemma counts as used for, and above that its glue.
  static constexpr uint32_t kUsedMask = 3;
  static constexpr uint32_t kGlueShift = 2;
  static constexpr uint32_t kLastingGlue = 2;  // Up to this, a lemma is never dropped.
  static constexpr uint32_t kDropped = UINT32_MAX;

  // Bit-fields would be written byte by byte, and then stall the next read.
  struct Watch {
    Watch() = default;
    Watch(Literal blocker, bool is_binary, ClauseRef clause)
        : blocker(blocker), tagged(2 * clause + is_binary) {}

    bool is_binary() const { return tagged & 1; }
    ClauseRef clause() const { return tagged / 2; }

    Literal blocker;
    uint32_t tagged;
  };
  struct VariableState {
    ClauseRef reason = kNoClause;
    uint32_t level = 0;
    float activity = 0;
    Mark mark = kUnmarked;
    bool saved_negated = true;
    bool is_open = false;
    bool has_unit = false;
  };
  struct Justified {
    Variable variable;
    uint32_t level;
  };

  // solver.cpp: clauses, propagation and the search loop.
  ClauseRef store(std::span<const Literal> literals, StepId id, uint32_t glue);
  void watch(ClauseRef clause);
  std::span<Literal> literals_of(ClauseRef clause) {
    return {&arena_[clause + kHeaderWords], arena_[clause + kSize]};
  }
  uint32_t glue_of(ClauseRef clause) const { return arena_[clause + kQuality] >> kGlueShift; }
  uint32_t level() const { return static_cast<uint32_t>(level_starts_.size()); }
  void assign(Literal literal, ClauseRef reason) {
    values_[literal] = kIsTrue;
    values_[literal ^ 1] = kIsFalse;
    VariableState& state = variables_[node_of(literal)];
    state.reason = reason;
    state.level = level();
    trail_.push_back(literal);
  }
  Answer search_and_reduce(std::span<const Literal> assumptions, uint64_t tick_limit);
  Answer search(std::span<const Literal> assumptions, uint64_t tick_limit);
  void reset_decisions();
  ClauseRef propagate();
  void backtrack(uint32_t target_level);
  void unassign_from(size_t place);
  // A reduction also rebuilds the watches of all cells, so a large solver waits longer.
  bool is_reduction_due() const { return learned_.size() >= learned_limit_ + num_variables() / 8; }
  void reduce_learned();
  void pack();

  // decide.cpp
  bool decide();
  std::optional<Literal> justifying_decision();
  std::optional<Literal> most_active_decision();
  void stop_justifying();
  void choose_splitting_literal(std::span<const Literal> assumptions);
  WordTable open_rows(const Cell& cell) const;
  bool is_justified(Variable variable) const;
  void enqueue(Variable variable);
  Literal choose_fanin(Variable variable) const;
  void bump(Variable variable);

  // analyze.cpp
  uint32_t learn_from(ClauseRef conflict);
  void resolve_to_first_implication_point(ClauseRef conflict);
  bool is_implied(Variable variable, uint32_t depth);
  uint32_t count_levels(std::span<const Literal> literals);
  void note_use(ClauseRef clause);
  void explain_failure(std::span<const Literal> assumptions);
  StepId log_lemma(ClauseRef conflict);
  void set_mark(Variable variable, Mark mark);
  void clear_marks();

  ProofLog* log_;
  Justify justify_;
  Effort& effort_;
  const std::function<void()>& poll_;

  std::vector<uint32_t> arena_{0};
  size_t traded_end_ = 0;
  std::vector<ClauseRef> learned_;
  size_t learned_limit_ = kFirstLearnedLimit;
  std::vector<std::vector<Watch>> watches_;  // By literal; visited when it becomes false.
  // By variable: the watches that it blocks while inactive. A signal with thousands of readers
  // would otherwise slow down every query that touches it.
  std::vector<std::vector<std::pair<Literal, Watch>>> parked_;
  std::vector<Value> values_;  // By literal.
  std::vector<VariableState> variables_;
  std::vector<Cell> cells_;
  std::vector<uint32_t> names_;
  std::vector<ClauseRef> units_;  // By variable.
  std::vector<Variable> active_;
  std::vector<Variable> active_with_unit_;

  std::vector<Literal> trail_;
  std::vector<size_t> level_starts_;
  size_t num_propagated_ = 0;
  size_t num_enqueued_ = 0;
  bool is_justifying_ = true;
  uint64_t justifying_limit_ = 0;  // In conflicts.
  bool owes_conflict_ = false;
  RestartPolicy restarts_;
  std::optional<Literal> splitting_literal_;
  std::vector<Literal> split_assumptions_;
  Heap candidates_;  // The unjustified cells while justifying, and then the free variables.
  std::vector<Justified> justified_;  // Taken from the heap, to return when `level` is undone.
  float bump_ = 1;

  std::vector<Literal> lemma_;
  std::vector<Variable> marked_;
  std::vector<uint64_t> level_stamps_;
  uint64_t stamp_ = 0;
  std::vector<Literal> named_lemma_;
  std::vector<StepId> hints_;
  std::vector<std::pair<ClauseRef, uint32_t>> citing_;
  std::vector<Literal> model_;
  StepId refutation_ = kNoStep;
};

}  // namespace tcsexam::sat
