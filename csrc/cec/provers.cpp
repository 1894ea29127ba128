#include "cec/provers.h"

#include <type_traits>

#include "cec/algebra_prover.h"
#include "cec/diagram_prover.h"
#include "cec/exhaustive_prover.h"
#include "cec/outside_prover.h"
#include "cec/ripple_prover.h"
#include "cec/sweep_prover.h"

namespace tcsexam::cec {
namespace {

// A prover is made from its network and a ProverContext, or from the engine's own context.
template <typename Kind>
std::unique_ptr<Prover> make(const Network& network, Context& context) {
  if constexpr (std::is_constructible_v<Kind, const Network&, Context&>) {
    return std::make_unique<Kind>(network, context);
  } else {
    return std::make_unique<Kind>(network, context.for_provers());
  }
}

}  // namespace

std::vector<ProverKind> prover_kinds(const Tuning& tuning) {
  const SchedulerOptions& budgets = tuning.scheduler;
  return {
      {"sweep", make<SweepProver>, budgets.sweep},
      {"algebra", make<AlgebraProver>, budgets.algebra},
      {"diagrams", make<DiagramProver>, budgets.diagrams},
      {"ripple", make<RippleProver>, budgets.ripple},
      {"exhaustive", make<ExhaustiveProver>, budgets.exhaustive, ExhaustiveProver::work},
      {"outside", make<OutsideProver>, budgets.outside},
  };
}

}  // namespace tcsexam::cec
