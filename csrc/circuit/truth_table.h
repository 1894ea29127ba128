// A function of few inputs as a table, and the comparison of a circuit with it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/big_vector.h"
#include "base/control.h"
#include "base/text.h"
#include "circuit/aig.h"

namespace tcsexam {

struct TruthTable {
  uint32_t num_inputs = 0;
  size_t num_outputs = 0;
  // One row for each output. Bit m of a row is the value at minterm m, whose bit i is input i.
  BigVector<uint64_t> words;

  size_t row_words() const { return ((size_t{1} << num_inputs) + 63) / 64; }
  const uint64_t* row(size_t output) const { return words.data() + output * row_words(); }
};

// One line of 0 and 1 for each output, with the highest minterm first. Throws Rejection.
TruthTable read_truth_table(const Text& text, uint32_t max_inputs, size_t max_outputs);

struct Mismatch {
  uint64_t minterm;
  size_t output;
  bool wanted;

  auto operator<=>(const Mismatch&) const = default;
};

// The lowest minterm, and there the first output, on which they differ. Their port counts agree.
std::optional<Mismatch> first_mismatch(const Aig& aig, const TruthTable& table,
                                       const Control& control);

}  // namespace tcsexam
