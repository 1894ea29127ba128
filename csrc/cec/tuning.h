// The options that steer the equivalence engine, with their defaults.
//
// They decide only how work is spent. No value can make a verdict wrong. Work is counted in ticks,
// and a tick is about one visit to a clause, or 15 ns.
#pragma once

#include <cstdint>

namespace tcsexam::cec {

// What the scheduler gives one prover.
struct ProverBudget {
  double share = 1;            // Its part of the work, beside the others that can go on.
  uint64_t first_work = 0;     // Its first turn gets this much,
  uint64_t work_per_gate = 0;  // and this much more for each gate.
  uint64_t max_work = 0;       // For all its turns, at a budget of 1.
  double surcharge = 1;  // What a turn that achieves next to nothing is charged, as a multiple.
};

struct SchedulerOptions {
  ProverBudget sweep{.max_work = 6'000'000'000};
  ProverBudget exhaustive{.max_work = 10'000'000'000};
  ProverBudget algebra{.share = 4,
                       .first_work = 1'000'000,
                       .work_per_gate = 300,
                       .max_work = 3'000'000'000,
                       .surcharge = 12};
  ProverBudget diagrams{.share = 2,
                        .first_work = 2'000'000,
                        .work_per_gate = 200,
                        .max_work = 200'000'000,
                        .surcharge = 24};
  ProverBudget ripple{.share = 2,
                      .first_work = 4'000'000,
                      .work_per_gate = 600,
                      .max_work = 500'000'000,
                      .surcharge = 12};
  ProverBudget outside{
      .share = 0.5, .first_work = 20'000'000, .work_per_gate = 20'000, .max_work = 4'000'000'000};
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
  // Even the shortest turn takes so much for each gate.
  uint64_t min_work_per_gate = 20;
  // A sweep that starts before its turn gets the memory limit divided by this.
  uint64_t early_sweep_memory_ratio = 8;
};

struct AlgebraOptions {
  uint32_t max_adder_bits = 512;
  uint32_t max_adder_steps = 4096;     // Columns proved from one start.
  uint32_t max_guesses = 64;           // Tried for one carry.
  uint32_t min_swept_adder_bits = 16;  // With narrower ones, the ripple prover does not sweep.
  uint64_t max_diagram_nodes = 2'000'000;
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
  AlgebraOptions algebra;
};

}  // namespace tcsexam::cec
