#include "cec/lineage.h"

#include <numeric>
#include <utility>

namespace tcsexam::cec {

Lineage::Lineage(Network original)
    : original_(std::move(original)),
      origins_(original_.num_nodes()),
      classes_(original_.num_nodes()) {
  std::iota(origins_.begin(), origins_.end(), 0);
}

void Lineage::follow(const Reduction& reduction) {
  for (const auto& [node, kept] : reduction.merges) {
    classes_.join(literal_of(origins_[node]),
                  literal_of(origins_[node_of(kept)], is_negated(kept)));
  }
  std::vector<uint32_t> origins;
  origins.reserve(reduction.origins.size());
  for (const uint32_t former : reduction.origins) origins.push_back(origins_[former]);
  origins_ = std::move(origins);
}

}  // namespace tcsexam::cec
