// Proves that two circuits compute the same word, by rewriting its difference into zero.
//
// The polynomial starts as 2^511 times the difference of two nodes that simulation cannot tell
// apart, and each cell in it is replaced by what it computes. An adder is linear: its sum is the
// total of its leaves less twice its carry. When a carry is left with no sum to cancel it, that sum
// is taken for the next lower bit of the word, and its difference from its partner in the other
// circuit joins the polynomial with half the weight. So no word, order or polarity has to be known.
//
// Whatever was guessed, the polynomial always equals a sum of differences whose weights are
// distinct powers of two. If it is zero, the difference of least weight is even, and hence zero,
// and so on up.
#pragma once

#include <bitset>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "cec/algebra/cell_graph.h"
#include "cec/algebra/exclusion.h"
#include "cec/algebra/meter.h"
#include "cec/algebra/polynomial.h"
#include "cec/patterns.h"
#include "cec/tuning.h"

namespace tcsexam::cec {

using LiteralPair = std::pair<Literal, Literal>;

class WordProver {
 public:
  struct Attempt {
    std::vector<LiteralPair> bits;  // As far as the word was found, from its top.
    bool is_proved = false;
    std::optional<Pattern> difference{};  // Inputs on which some of the bits differ.
  };

  WordProver(const CellGraph& graph, const AlgebraOptions& options, size_t max_terms, Meter& meter);

  // Pairs that could be the top bit of a word, those nearest to the inputs first.
  std::vector<LiteralPair> tops() const;
  Attempt prove(LiteralPair top);

 private:
  // What was done to the polynomial. The numbers are those of a certificate's script.
  struct Move {
    enum { kBit = 1, kExpand, kAdder, kDisjoint } kind;
    Literal first;
    Literal second = kFalse;
    int32_t position = 0;  // Of a bit: one more than its exponent, with the sign of its weight.
  };

  void log_word();
  bool reads_carry(uint32_t node, uint32_t depth) const;
  bool could_be_bit(uint32_t node) const;
  std::vector<LiteralPair> likely_bits() const;
  LiteralPair aligned(uint32_t x, uint32_t y) const;
  uint32_t partner_of(uint32_t sum, uint32_t valuation) const;
  void add_bit(LiteralPair bit, const Coefficient& weight);
  void extend_word(uint32_t carry);
  bool rewrite(uint32_t node);
  bool add_product(Monomial monomial, const Coefficient& coefficient,
                   std::span<const Literal> factors);
  Monomial monomial_of(uint32_t node) const { return {1, {variables_[node]}}; }
  Pattern pattern_of(const Monomial& monomial) const;

  const CellGraph& graph_;
  const AlgebraOptions& options_;
  const size_t max_terms_;
  Meter& meter_;
  const Signatures signatures_;
  Exclusion exclusion_;
  const std::vector<uint8_t> sides_;
  const std::vector<uint32_t> levels_;
  const std::vector<uint32_t> nodes_;  // By variable.
  std::vector<uint32_t> variables_;    // By node.
  // The nodes that could be bits of a word, by signature, the deepest first.
  std::unordered_map<uint64_t, std::vector<uint32_t>> lookalikes_;

  Polynomial polynomial_;
  std::vector<LiteralPair> bits_;
  std::bitset<Coefficient::kBits> used_weights_;
  uint64_t num_steps_ = 0;
  std::vector<Term> terms_;
  std::vector<Move> moves_;  // Kept only for a log.
};

}  // namespace tcsexam::cec
