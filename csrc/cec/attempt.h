// One way of working through a miter: sweeps with growing allowances, and enumeration once that has
// become the cheaper way to finish.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cec/context.h"
#include "cec/enumeration.h"
#include "cec/sweeper.h"

namespace tcsexam::cec {

// All of these throw Difference, and whatever the context throws.
class Attempt {
 public:
  Attempt(Context context, Network network);

  // Simulates and sweeps once, cheaply. For most pairs that is all that it takes.
  void open();
  // Goes on until all is proved or the budget is spent.
  void finish();
  // Makes this attempt skip the small allowances. Which way is faster depends on the pair.
  void be_bold();

  bool is_done() const { return open_outputs_.empty(); }
  // Whether finish() will end with enumeration at the latest, and so with a verdict.
  bool can_enumerate() const { return can_enumerate_; }
  const std::vector<uint32_t>& open_outputs() const { return open_outputs_; }
  const Network& network() const { return miter_.network; }
  Context& context() { return context_; }

 private:
  bool step();
  bool can_sweep() const;
  std::optional<Enumeration> plan_enumeration();
  void enumerate(const Enumeration& enumeration);
  void sweep();
  void note_network();

  Context context_;
  Miter miter_;
  SweepLimits limits_{};
  std::vector<uint32_t> open_outputs_;
  bool can_enumerate_ = false;
};

}  // namespace tcsexam::cec
