// The options that steer the equivalence engine, with their defaults.
//
// They decide only how work is spent. No value can make a verdict wrong. Work is counted in ticks,
// and a tick is about one visit to a clause, or 15 ns.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sat/team.h"

namespace tcsexam::cec {

// What the scheduler gives one prover.
struct ProverBudget {
  double share = 1;                     // Its part of the work, beside the others that can go on.
  uint64_t first_work = 0;              // Its first turn gets this much,
  uint64_t work_per_gate = 0;           // and this much more for each gate that is left,
  uint64_t work_per_original_gate = 0;  // or for each that the circuits had.
  uint64_t max_work = 0;                // For all its turns, at a budget of 1.
  double surcharge = 1;  // What a turn that achieves next to nothing is charged, as a multiple.
  bool suits_unlike = false;  // On unlike circuits, it has a free turn after the first sweep.
};

struct SchedulerOptions {
  ProverBudget sweep{.max_work = 6'000'000'000, .surcharge = 2};
  ProverBudget exhaustive{.max_work = 10'000'000'000};
  ProverBudget algebra{.share = 2,
                       .first_work = 1'000'000,
                       .work_per_original_gate = 300,
                       .max_work = 3'000'000'000,
                       .surcharge = 12,
                       .suits_unlike = true};
  ProverBudget diagrams{.share = 2,
                        .first_work = 2'000'000,
                        .work_per_gate = 200,
                        .max_work = 200'000'000,
                        .surcharge = 24};
  ProverBudget ripple{.share = 2,
                      .first_work = 4'000'000,
                      .work_per_original_gate = 600,
                      .max_work = 500'000'000,
                      .surcharge = 12};
  ProverBudget outside{
      .share = 0.5, .first_work = 20'000'000, .work_per_gate = 20'000, .max_work = 4'000'000'000};
  double min_likeness = 0.05;  // Below it, circuits are unlike.
  // A turn's discount is this multiple of the fraction of gates that it removed, up to a maximum.
  // Below the minimum, the surcharge applies instead.
  double discount_rate = 5;
  double min_discount = 0.05;
  double max_discount = 0.75;
  // Equalities are merged if they close an output, or remove so many gates, or such a fraction.
  uint32_t useful_gates = 100;
  double useful_fraction = 0.005;
  // A prover that is sure to finish starts once its work is at most this multiple of all so far.
  uint64_t finishing_ratio = 4;
  // Or this one, if two sweeps and the rest have not removed such a fraction of the gates.
  uint64_t stuck_finishing_ratio = 16;
  double stuck_fraction = 0.05;
  // Even the shortest turn takes so much for each gate.
  uint64_t min_work_per_gate = 20;
  // A sweep that starts before its turn gets the memory limit divided by this.
  uint64_t early_sweep_memory_ratio = 8;
};

struct SweepOptions {
  uint64_t random_blocks = 5;               // Of patterns, for the first classes.
  uint64_t waste_for_each_search_tick = 8;  // Failed queries pay for further simulation.

  // A query's work, and how many may be wasted, in the first sweep. Each later one multiplies both.
  uint64_t first_query_work = 50'000;
  uint64_t first_query_work_per_node = 2;
  uint64_t first_patience = 5;
  uint64_t unlike_divisor = 36;  // Of that work, for unlike circuits.
  uint64_t query_work_growth = 6;
  uint64_t patience_growth = 2;
  uint64_t max_patience = 1024;
  uint64_t max_sweeps = 24;  // By then a query may take more than can be waited for.
  // A query first gets this much. If it may take more, it is hard, and waits for its turn.
  uint64_t quick_work = 50'000;

  uint32_t crowded_size = 8;  // In a larger class, simulation says little about which are equal.
  uint32_t max_partners_considered = 256;
  int64_t constant_distance = 10;  // A constant is preferred to a partner so many levels away.

  // A query's work is halved so many times: for each failure below it; if it cannot join the two
  // circuits; if the partner is one of a crowd, or shared already; and at most.
  uint32_t halvings_per_doubt = 1;
  uint32_t halvings_within_side = 5;
  uint32_t halvings_in_crowd = 3;
  uint32_t halvings_if_shared = 1;
  uint32_t max_halvings = 16;
  // Up to here, a wrong pick from a crowd costs less than the further sweep that a miss would.
  uint64_t small_query_work = 300'000;
  // An output with at most so many failures below it gets a multiple, since it has to be proved.
  uint32_t output_doubts = 1;
  uint64_t output_factor = 4;
  // With fewer failures below it, a query between the circuits always gets the local work.
  uint32_t few_doubts = 4;
  uint64_t local_work = 10'000;
  uint64_t failures_per_local_halving = 3;  // In a row, in the first sweep.
  uint64_t least_work = 1500;               // With less, a query is not started.
  // What may be wasted grows by so much for each merge, and by this multiple of a proof's work.
  int64_t credit_per_merge = 200;
  int64_t credit_per_success = 1;
  // Queries that wait as hard ones may have spent that, and this multiple of the first credit.
  int64_t pending_patience = 2;
};

// For one comparison within a sweep.
struct QueryOptions {
  uint64_t work_before_enumeration = 400'000;
  // The solver starts afresh when it holds so many variables beyond twice its largest window.
  size_t max_stale_variables = 20'000;
  uint64_t max_idle_queries = 1000;  // Or when so many have gone to other workers since its last.
  // A window grows faster while its spurious models take fewer conflicts than an easy one.
  size_t first_window_cells = 64;
  size_t least_growth_cells = 8;
  uint64_t easy_conflicts = 10;
  size_t easy_growth = 3;
  size_t hard_growth = 2;
  // A team takes over once one solver has spent so much, and so much more for each variable.
  uint64_t work_alone = 50'000;
  uint64_t work_alone_per_variable = 10;
  // Its copies of the solver get so much memory, or the limit divided by the ratio if that is less.
  uint64_t max_team_bytes = 128 << 20;
  uint64_t team_memory_ratio = 32;
  sat::TeamOptions team;
};

struct AlgebraOptions {
  uint32_t max_adder_bits = 512;
  uint32_t max_adder_steps = 4096;     // Columns proved from one start.
  uint32_t max_guesses = 64;           // Tried for one carry.
  uint32_t max_first_block_bits = 8;   // Its logic may read as many nodes beside its operands.
  uint32_t max_derived_columns = 8;    // With a bit that is computed from lower ones.
  uint32_t min_swept_adder_bits = 16;  // With narrower ones, the ripple prover does not sweep.
  uint64_t max_diagram_nodes = 2'000'000;
  uint64_t max_nodes_per_operand = 50;  // New ones, for one sum of an adder.
  uint64_t max_window_nodes = 250'000;
  uint64_t max_nodes_per_diagram = 20'000;  // In a window, new ones for one cell.
  uint32_t max_window_depth = 3;            // In cells, below those that the circuits do not share.
  // A word is given up when its polynomial has grown faster, or further, than these allow.
  uint64_t first_terms = 1000;
  uint64_t terms_per_step = 8;
  uint64_t max_terms = 2'000'000;
  uint32_t max_dropped_bits = 2;   // A word that fails is tried again without its top bit.
  uint32_t max_failed_words = 40;  // In one view of the circuits.
  uint32_t min_retried_word_bits =
      12;  // With narrower words, there is no view without false gates.
};

struct Tuning {
  SchedulerOptions scheduler;
  SweepOptions sweep;
  QueryOptions query;
  AlgebraOptions algebra;
};

}  // namespace tcsexam::cec
