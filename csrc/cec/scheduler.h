// Shares out work among the provers, until no output pair is left or no prover can go on.
//
// The provers take turns on one network. The next turn goes to the prover that, with the budget of
// that turn included, has used the least for its share. A turn that shrinks the network is charged
// at a discount, so work flows to what achieves something. Each turn of a prover gets more than
// all its earlier ones, which bounds what it loses by starting again. A prover that knows what it
// needs to finish runs only once, when the others have used a fraction of that.
// Where simulation finds next to nothing to merge, the first sweep is brief, and algebra follows.
//
// What is proved is merged at once, and all provers are made anew for the smaller network.
// Turns depend on counted work alone, so they are the same on any number of threads.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "cec/context.h"
#include "cec/early_sweep.h"
#include "cec/prover.h"
#include "cec/provers.h"

namespace tcsexam::cec {

class Scheduler {
 public:
  Scheduler(Network network, Context& context);

  // Whether all pairs were proved. Throws Difference, and whatever the context throws.
  bool run();

 private:
  struct Entry {
    ProverKind kind;
    size_t number;                     // Its place in the statistics.
    std::unique_ptr<Prover> prover{};  // Null until it is needed for the present network.
    double charged = 0;                // Its work, less the discounts.
    bool is_final = false;             // For the present network.
    bool has_free_turn = false;        // Only the first sweep is due as early.
    uint64_t free_work = 0;
  };
  struct Turn {
    Entry* entry;
    uint64_t budget;
    uint64_t max_work;  // For a prover that has reason to go beyond its budget.
    double due;         // The turn with the lowest is taken first.
    bool finishes;
    bool is_limited = false;  // By the prover that is sure to finish.
  };

  ProverStatistics& statistics_of(const Entry& entry) const {
    return context_.statistics.provers[entry.number];
  }
  std::optional<Turn> choose_turn();
  std::optional<Turn> turn_of(Entry& entry);
  void overlap_next_sweep();
  Answer answer_of(const Turn& turn);
  void take(const Turn& turn);
  bool is_worth_adopting(const Network& reduced) const;
  void adopt(Reduction reduction);
  void note_network();

  Context& context_;
  Network network_;
  std::vector<Entry> entries_;
  std::optional<EarlySweep> early_sweep_;
  uint64_t overlapping_work_ = 0;  // Of the turns that the next sweep could run beside.
};

}  // namespace tcsexam::cec
