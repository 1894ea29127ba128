#include "cec/merge.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "cec/rewriter.h"

namespace tcsexam::cec {
namespace {

// The same equality, with a positive x whose node is the higher of the two.
Equality oriented(Equality equality) {
  auto& [x, y, link] = equality;
  if (node_of(x) < node_of(y)) {
    std::swap(x, y);
    std::swap(link.forward, link.backward);
  }
  if (is_negated(x)) {
    x ^= 1;
    y ^= 1;
    std::swap(link.forward, link.backward);
  }
  return equality;
}

// At most one equality for each node, which leads to a lower one. Together they imply the rest.
std::unordered_map<uint32_t, Equality> replacements_of(const Network& network,
                                                       std::span<const Equality> equalities,
                                                       Certificate* certificate) {
  std::optional<sat::Deriver> deriver;
  if (certificate) deriver.emplace(certificate->log(0));
  std::unordered_map<uint32_t, Equality> replacements;
  for (const Equality& given : equalities) {
    for (Equality next = oriented(given); next.x != next.y;) {
      if (!network.is_gate(node_of(next.x)) || next.x == (next.y ^ 1)) {
        throw std::logic_error("a prover gave an equality that cannot hold");
      }
      const auto [entry, is_new] = replacements.try_emplace(node_of(next.x), next);
      if (is_new) break;
      const Equality& known = entry->second;
      Link link;
      if (deriver) {
        deriver->clear();
        for (const Equality& premise : {known, next}) {
          assume_link(*deriver, premise.link, network.named(premise.x), network.named(premise.y));
        }
        link = derive_link(*deriver, network.named(known.y), network.named(next.y));
      }
      next = oriented({known.y, next.y, link});
    }
  }
  return replacements;
}

}  // namespace

Reduction merge_equalities(const Network& network, std::span<const Equality> equalities,
                           Context& context) {
  const auto replacements = replacements_of(network, equalities, context.certificate);
  Rewriter rewriter(network, context.certificate);
  for (uint32_t node = network.first_gate(); node < network.num_nodes(); ++node) {
    if (node % kNodesBetweenPolls == 0) context.poll();
    if (const auto entry = replacements.find(node); entry != replacements.end()) {
      rewriter.substitute(node, entry->second.y, entry->second.link);
    } else {
      rewriter.translate(node);
    }
  }
  return std::move(rewriter).finish();
}

Reduction keep_outputs(Network network, std::span<const uint32_t> open) {
  std::erase_if(network.outputs, [&](const OutputPair& pair) {
    return !std::ranges::binary_search(open, pair.index);
  });
  std::vector<uint32_t> origins = drop_unused_gates(network);
  return {std::move(network), std::move(origins), {}};
}

}  // namespace tcsexam::cec
