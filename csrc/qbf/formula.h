// A quantified Boolean formula in prenex conjunctive normal form, read from QDIMACS.
//
// Beyond its own variables, each clause has a *gate*: a universal variable, inside all others, that
// a proof by cubes may use for the clause's truth. The k-th clause of the file has the gate n + k,
// where n is the header's number of variables.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "base/big_vector.h"
#include "base/scanner.h"
#include "qbf/numbering.h"

namespace tcsexam::qbf {

// A place in the prefix, rising inwards. Existential levels are even and universal ones odd.
// Variables that the prefix leaves out are at level 0.
using Level = uint32_t;

class Formula {
 public:
  // Throws Rejection. The header may count too few variables or clauses, as some in use do.
  explicit Formula(const Text& text);

  bool outgrows_header() const { return outgrows_header_; }

  const Numbering& numbering() const { return numbering_; }
  // Above the literals of the prefix and the matrix, but not above the gates'.
  size_t literal_bound() const { return 2 * (size_t{last_variable_} + 1); }
  Level level(Literal literal) const { return levels_[std::min(literal / 2, last_variable_ + 1)]; }

  // As files number it.
  uint32_t last_gate() const { return last_gate_; }
  // The index of the clause whose gate this is a literal of. Empty for a tautology's.
  std::optional<uint32_t> clause_of_gate(Literal literal) const;

  // The matrix has no repeated literals and no tautologies: both are dropped on reading.
  size_t num_clauses() const { return starts_.size() - 1; }
  size_t num_literals() const { return literals_.size(); }
  std::span<const Literal> clause(size_t index) const {
    return {literals_.data() + starts_[index], literals_.data() + starts_[index + 1]};
  }

  // Whether the matrix has a clause with just these literals. They must be distinct, and
  // `contains` must tell whether a literal is among them.
  template <typename Contains>
  bool has_clause(std::span<const Literal> literals, Contains contains) const {
    return table_[find_place(hash(literals), literals.size(), contains)].clause != kNoClause;
  }

 private:
  static constexpr uint32_t kNoClause = UINT32_MAX;
  struct Entry {
    uint32_t hash;
    uint32_t clause;
  };

  void read_prefix(Scanner& in);
  void read_matrix(Scanner& in);
  void place_gates(int64_t num_declared, size_t num_bytes);
  void index_clauses();
  static uint32_t hash(std::span<const Literal> literals);

  // The entry of an equal clause, or else the free one where it would go.
  template <typename Contains>
  size_t find_place(uint32_t hash, size_t size, Contains contains) const {
    for (size_t place = hash;; ++place) {
      place &= table_.size() - 1;
      if (table_[place].clause == kNoClause) return place;
      if (table_[place].hash != hash) continue;
      const std::span<const Literal> candidate = clause(table_[place].clause);
      if (candidate.size() == size && std::ranges::all_of(candidate, contains)) return place;
    }
  }

  bool outgrows_header_ = false;
  Numbering numbering_;
  uint32_t last_variable_ = 0;    // A place, unlike the numbers of the gates below.
  std::vector<Level> levels_{0};  // By variable, and then once for all gates.
  uint32_t before_gates_ = 0;
  uint32_t last_gate_ = 0;
  std::vector<uint32_t> tautologies_;  // Their positions among the file's clauses.
  BigVector<Literal> literals_;
  BigVector<uint32_t> starts_{0};
  BigVector<Entry> table_;
};

}  // namespace tcsexam::qbf
