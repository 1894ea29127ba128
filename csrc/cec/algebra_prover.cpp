#include "cec/algebra_prover.h"

#include <algorithm>

#include "cec/algebra/parity.h"
#include "cec/algebra/word_prover.h"
#include "cec/simulator.h"

namespace tcsexam::cec {
namespace {

constexpr uint64_t kTicksPerCell = 20;

}  // namespace

Answer AlgebraProver::prove(std::span<const Candidate>, uint64_t budget) {
  if (!context_.has_room_for(View::max_bytes(lineage_, options_, budget)))
    return {.is_final = true};
  Meter meter(budget, context_.poll);
  const auto parities = [&](const CellGraph& graph, EqualLiterals& classes) {
    join_equal_parities(graph, classes, meter);
  };
  size_t widest = 0;
  const auto words = [&](const CellGraph& graph, EqualLiterals& classes) {
    widest = std::max(widest, prove_words(graph, classes, meter));
  };
  Answer answer;
  PartsLog* const log = context_.parts();
  try {
    const View merged = merged_view(lineage_, options_, log, meter);
    learn(merged, parities);
    if (has_open_outputs())
      learn(context_.separate_views.get(lineage_, options_, log, meter), words);
    if (has_open_outputs()) learn(merged, words);
    if (has_open_outputs() && widest >= options_.min_retried_word_bits) {
      learn(context_.separate_views.get(lineage_, options_, log, meter, true), words);
    }
    answer.is_final = true;
  } catch (const OutOfWork&) {
  }
  answer.equalities = equalities();
  answer.work = meter.work();
  return answer;
}

template <typename Method>
void AlgebraProver::learn(const View& view, Method method) {
  EqualLiterals classes(view.graph.num_nodes());
  const auto keep = [&] {
    for_each_pair(
        static_cast<uint32_t>(view.images.size()), view.graph.num_nodes(),
        [&](uint32_t node) { return view.class_of(node, classes); },
        [&](Literal x, Literal y) { lineage_.join(x, y); });
  };
  try {
    method(view.graph, classes);
  } catch (const OutOfWork&) {
    keep();
    throw;
  }
  keep();
}

size_t AlgebraProver::prove_words(const CellGraph& graph, EqualLiterals& classes,
                                  Meter& meter) const {
  meter.spend(kTicksPerCell * graph.num_nodes());
  const uint64_t max_terms = std::min(
      options_.first_terms + options_.terms_per_step * graph.num_nodes(), options_.max_terms);
  const uint64_t view_bytes = View::kBytesPerGate * lineage_.original().num_nodes();
  if (!context_.has_room_for(view_bytes + Polynomial::kBytesPerTerm * max_terms)) return 0;
  size_t widest = 0;
  WordProver prover(graph, options_, max_terms, meter);
  uint32_t num_failures = 0;
  for (LiteralPair top : prover.tops()) {
    // A top bit may rest on a carry that is known to be 0 only from the range of the word.
    for (uint32_t num_dropped = 0; classes.lowest(top.first) != classes.lowest(top.second);) {
      const WordProver::Attempt attempt = prover.prove(top);
      widest = std::max(widest, attempt.bits.size());
      if (attempt.is_proved) {
        for (const auto& [x, y] : attempt.bits) classes.join(x, y);
      } else if (attempt.difference) {
        try_to_refute(*attempt.difference);
      }
      if (!attempt.is_proved && ++num_failures == options_.max_failed_words) return widest;
      if (attempt.bits.size() < 2 || num_dropped++ == options_.max_dropped_bits) break;
      top = attempt.bits[1];
    }
  }
  return widest;
}

// Inner words may differ where the outputs do not.
void AlgebraProver::try_to_refute(const Pattern& pattern) const {
  Simulator simulator(network_);
  std::ranges::fill(simulator.inputs(), Block::filled(false));
  for (const Literal input : pattern) simulator.inputs()[node_of(input) - 1] = Block::filled(true);
  if (auto inputs = simulator.run(0)) throw Difference{std::move(*inputs)};
}

Literal AlgebraProver::class_of(Literal literal) {
  return lineage_.lowest_equal(literal_of(lineage_.origin(node_of(literal)), is_negated(literal)));
}

bool AlgebraProver::has_open_outputs() {
  return std::ranges::any_of(network_.outputs, [&](const OutputPair& pair) {
    return class_of(pair.a) != class_of(pair.b);
  });
}

std::vector<Equality> AlgebraProver::equalities() {
  std::vector<Equality> found;
  for_each_pair(
      network_.num_nodes(), lineage_.original().num_nodes(),
      [&](uint32_t node) { return class_of(literal_of(node)); },
      [&](Literal x, Literal y) {
        found.push_back({x, y, context_.link_by_parts(network_, x, y)});
      });
  return found;
}

}  // namespace tcsexam::cec
