#include "cec/algebra/fast_adders.h"

#include <algorithm>

#include "cec/algebra/carry_chains.h"
#include "cec/parts_log.h"

namespace tcsexam::cec {
namespace {

// Copies a graph, with each node that a chain has proved taken from the first such chain.
class Rippler {
 public:
  Rippler(const CellGraph& graph, std::vector<Chain> chains)
      : graph_(graph),
        chains_(std::move(chains)),
        claims_(graph.num_nodes()),
        carries_(chains_.size()),
        names_(chains_.size()),
        copy_(graph.num_inputs(), graph.num_nodes(), graph.log()),
        moved_(copy_.images_of_inputs(graph.num_nodes())) {
    for (uint32_t chain = 0; chain < chains_.size(); ++chain) claim_nodes(chain);
  }

  CellGraph copy(Images& images) && {
    for (uint32_t node = graph_.first_cell(); node < graph_.num_nodes(); ++node) {
      const Claim& claim = claims_[node];
      moved_[node] =
          claim.step != kNoStep
              ? claimed(claim) ^ claim.negated
              : copy_.add_copy(graph_[node].mapped([&](Literal x) { return moved_.of(x); }),
                               graph_.name(literal_of(node)));
    }
    for (const Literal output : graph_.outputs) copy_.outputs.push_back(moved_.of(output));
    images.follow(moved_);
    return pruned(copy_, images);
  }

 private:
  struct Claim {
    uint32_t chain = 0;
    uint32_t step = kNoStep;
    bool is_carry = false;
    bool negated = false;
  };

  // Of a column's ripple-carry cells over the old graph's names.
  struct Names {
    Literal odd = kFalse;
    Literal sum = kFalse;
    Literal carry = kFalse;
  };

  const Names& names_of(uint32_t chain, uint32_t place) {
    if (names_[chain].empty()) {
      names_[chain].resize(chains_[chain].steps.size());
      if (graph_.log()) prove(chains_[chain], names_[chain], *graph_.log());
    }
    return names_[chain][place];
  }

  void prove(const Chain& chain, std::span<Names> names, PartsLog& log) const {
    std::vector<Literal> pairs, cut;
    Literal carry = graph_.name(chain.carry);
    for (size_t place = 0; place < names.size(); ++place) {
      const Step& step = chain.steps[place];
      const Literal x = graph_.name(step.column.x);
      const Literal y = graph_.name(step.column.y);
      const Literal odd = log.fresh(Cell::sum(x, y));
      const Literal sum =
          log.fresh(is_majority(step.variant) ? Cell::sum(x, y, carry) : Cell::sum(odd, carry));
      if (step.variant < kVariants) carry = log.fresh(carry_cell(step.variant, x, y, odd, carry));
      names[place] = {odd, sum, carry};
      for (const Literal old : step.sums) pairs.insert(pairs.end(), {graph_.name(old), sum});
      for (const Literal old : step.carries) pairs.insert(pairs.end(), {graph_.name(old), carry});
      for (const uint32_t node : step.free) cut.push_back(graph_.name(literal_of(node)));
    }
    log.by_diagrams(pairs, cut);
  }

  // Only nodes above all operands are claimed, so no cycle can arise.
  void claim_nodes(uint32_t chain) {
    Literal highest = chains_[chain].carry;
    for (uint32_t place = 0; place < chains_[chain].steps.size(); ++place) {
      const Step& step = chains_[chain].steps[place];
      highest = std::max({highest, step.column.x, step.column.y});
      for (const bool is_carry : {false, true}) {
        for (const Literal literal : is_carry ? step.carries : step.sums) {
          Claim& claim = claims_[node_of(literal)];
          if (claim.step != kNoStep || node_of(literal) <= node_of(highest)) continue;
          claim = {chain, place, is_carry, is_negated(literal)};
        }
      }
    }
  }

  Literal claimed(const Claim& claim) {
    if (claim.is_carry) return carry_into(claim.chain, claim.step + 1);
    const Step& step = chains_[claim.chain].steps[claim.step];
    const Literal carry = carry_into(claim.chain, claim.step);
    const Literal x = moved_.of(step.column.x);
    const Literal y = moved_.of(step.column.y);
    const Names& names = names_of(claim.chain, claim.step);
    if (is_majority(step.variant)) return copy_.add_copy(Cell::sum(x, y, carry), names.sum);
    return copy_.add_copy(Cell::sum(copy_.add_copy(Cell::sum(x, y), names.odd), carry), names.sum);
  }

  Literal carry_into(uint32_t chain, uint32_t place) {
    std::vector<Literal>& carries = carries_[chain];
    if (carries.empty()) carries.push_back(moved_.of(chains_[chain].carry));
    while (carries.size() <= place) {
      const Step& step = chains_[chain].steps[carries.size() - 1];
      const Literal x = moved_.of(step.column.x);
      const Literal y = moved_.of(step.column.y);
      const Names& names = names_of(chain, carries.size() - 1);
      const Literal odd = copy_.add_copy(Cell::sum(x, y), names.odd);
      carries.push_back(
          copy_.add_copy(carry_cell(step.variant, x, y, odd, carries.back()), names.carry));
    }
    return carries[place];
  }

  const CellGraph& graph_;
  std::vector<Chain> chains_;
  std::vector<Claim> claims_;                  // By node.
  std::vector<std::vector<Literal>> carries_;  // By chain: those made so far, in the copy.
  std::vector<std::vector<Names>> names_;      // By chain and step, once it is used.
  CellGraph copy_;
  Images moved_;
};

}  // namespace

uint32_t ripple_adders(CellGraph& graph, Images& images, const AlgebraOptions& options,
                       Meter& meter) {
  std::vector<Chain> chains = find_chains(graph, options, meter);
  if (chains.empty()) return 0;
  // The blocks of an adder may be adders too, and give way to the whole.
  std::ranges::stable_sort(chains, std::greater(),
                           [](const Chain& chain) { return chain.steps[0].gain; });
  const uint32_t longest = chains[0].steps[0].gain;
  graph = Rippler(graph, std::move(chains)).copy(images);
  return longest;
}

}  // namespace tcsexam::cec
