// A polynomial in Boolean variables, so that x * x = x, with coefficients modulo 2^512.
//
// Terms are filed under their lowest variable, which is the next one to be rewritten.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <queue>
#include <span>
#include <vector>

namespace tcsexam::cec {

class Coefficient {
 public:
  static constexpr uint32_t kBits = 512;

  static Coefficient power_of_two(uint32_t exponent);

  Coefficient& operator+=(const Coefficient& other);
  Coefficient times(int factor) const;
  bool operator==(const Coefficient&) const = default;
  // How often two divides it: kBits for zero.
  uint32_t valuation() const;

 private:
  std::array<uint64_t, kBits / 64> limbs_{};
};

struct Monomial {
  static constexpr uint32_t kMaxDegree = 15;

  uint32_t degree = 0;
  std::array<uint32_t, kMaxDegree> variables{};  // Ascending, and then zeros.

  // False, with no change, if the degree would be too high.
  bool multiply(uint32_t variable);
  Monomial without_first() const;
  bool operator==(const Monomial&) const = default;
};

struct Term {
  Monomial monomial;
  Coefficient coefficient;
};

class Polynomial {
 public:
  static constexpr uint64_t kBytesPerTerm = 3 * sizeof(Term);

  explicit Polynomial(uint32_t num_variables);

  size_t num_terms() const { return num_terms_; }
  bool is_zero() const { return num_terms_ == 0; }
  void add(const Monomial& monomial, const Coefficient& coefficient);
  // Zero if there is no such term.
  Coefficient coefficient_of(const Monomial& monomial) const;
  bool leads_a_term(uint32_t variable) const { return firsts_[variable + 1] != 0; }
  // Empty for a constant.
  std::optional<uint32_t> lowest_variable();
  // Moves all terms that the variable leads to `terms`.
  void extract(uint32_t variable, std::vector<Term>& terms);
  // The polynomial is not zero.
  Monomial shortest_monomial() const;
  void clear();

 private:
  // Entry 0 is none. Each is in the list of its hash, and in that of its lowest variable.
  struct Entry {
    Term term;
    uint32_t hash;
    uint32_t next_with_hash;
    uint32_t previous;
    uint32_t next;
  };

  uint32_t& first_beside(const Monomial& monomial);
  uint32_t find(const Monomial& monomial, uint32_t hash) const;
  void file_by_hash(uint32_t entry);
  void remove(uint32_t entry);

  std::vector<Entry> entries_;
  std::vector<uint32_t> unused_;
  std::vector<uint32_t> table_;
  std::vector<uint32_t> firsts_;  // For the constant, and then by variable.
  // Every variable that leads a term, and some that no longer do.
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> leaders_;
  size_t num_terms_ = 0;
};

}  // namespace tcsexam::cec
