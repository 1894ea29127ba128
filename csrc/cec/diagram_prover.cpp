#include "cec/diagram_prover.h"

#include "cec/algebra/bdd.h"
#include "cec/algebra/diagram_window.h"
#include "cec/algebra/views.h"

namespace tcsexam::cec {

Answer DiagramProver::prove(std::span<const Candidate>, uint64_t budget) {
  const AlgebraOptions& options = context_.options.tuning.algebra;
  const uint64_t bytes =
      View::kBytesPerGate * network_.num_nodes() + Bdds::max_bytes(options, budget);
  if (!context_.has_room_for(bytes)) return {.is_final = true};
  Meter meter(budget, context_.poll);
  Answer answer;
  std::optional<View> view;
  EqualLiterals classes(network_.num_nodes());
  try {
    view = plain_view(network_, context_.parts(), meter);
    join_by_diagrams(view->graph, classes, options, meter);
    answer.is_final = true;
  } catch (const OutOfWork&) {
  }
  if (view) {
    for_each_pair(
        network_.num_nodes(), view->graph.num_nodes(),
        [&](uint32_t node) { return view->class_of(node, classes); },
        [&](Literal x, Literal y) {
          answer.equalities.push_back({x, y, context_.link_by_parts(network_, x, y)});
        });
  }
  answer.work = meter.work();
  return answer;
}

}  // namespace tcsexam::cec
