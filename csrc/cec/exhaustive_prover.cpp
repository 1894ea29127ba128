#include "cec/exhaustive_prover.h"

#include <numeric>

#include "cec/enumeration.h"

namespace tcsexam::cec {

std::optional<uint64_t> ExhaustiveProver::work(const Network& network, Context& context) {
  const Stopwatch stopwatch(context, &Statistics::exhaustive_s);
  const std::optional<Enumeration> enumeration = Enumeration::of(network);
  return enumeration ? std::optional(enumeration->work()) : std::nullopt;
}

Answer ExhaustiveProver::prove(std::span<const Candidate> candidates, uint64_t) {
  const Stopwatch stopwatch(context_, &Statistics::exhaustive_s);
  const Enumeration enumeration = Enumeration::of(network_).value();
  context_.check_memory(enumeration.memory_bytes() * context_.control.threads());
  Answer answer{.is_final = true};
  if (auto inputs = enumeration.run(context_, answer.work)) throw Difference{std::move(*inputs)};
  ++context_.statistics.exhaustive_proofs;
  for (const auto& [x, y] : candidates) answer.equalities.push_back({x, y, {}});
  if (!context_.certificate) return answer;
  std::vector<uint32_t> gates(network_.num_gates());
  std::iota(gates.begin(), gates.end(), network_.first_gate());
  std::vector<Literal> pairs;
  for (const auto& [x, y] : candidates) pairs.insert(pairs.end(), {x, y});
  const std::vector<Link> links =
      enumerated_links(network_, gates, pairs, context_.certificate->log(0));
  for (size_t at = 0; at < links.size(); ++at) answer.equalities[at].link = links[at];
  return answer;
}

}  // namespace tcsexam::cec
