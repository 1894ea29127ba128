#include "cec/algebra/polynomial.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "cec/block.h"

namespace tcsexam::cec {
namespace {

constexpr size_t kFirstTableSize = 1024;

uint32_t hash_of(const Monomial& monomial) {
  uint64_t hash = 0;
  for (uint32_t index = 0; index < monomial.degree; ++index) {
    hash = Block::mix(hash + monomial.variables[index] + 1, 0x9E3779B97F4A7C15);
  }
  return static_cast<uint32_t>(hash);
}

}  // namespace

Coefficient Coefficient::power_of_two(uint32_t exponent) {
  Coefficient power;
  power.limbs_[exponent / 64] = uint64_t{1} << exponent % 64;
  return power;
}

Coefficient& Coefficient::operator+=(const Coefficient& other) {
  __uint128_t carry = 0;
  for (size_t index = 0; index < limbs_.size(); ++index, carry >>= 64) {
    carry += __uint128_t{limbs_[index]} + other.limbs_[index];
    limbs_[index] = static_cast<uint64_t>(carry);
  }
  return *this;
}

Coefficient Coefficient::times(int factor) const {
  if (factor == 1) return *this;
  Coefficient product;
  __int128_t carry = 0;
  for (size_t index = 0; index < limbs_.size(); ++index, carry >>= 64) {
    carry += __int128_t{limbs_[index]} * factor;
    product.limbs_[index] = static_cast<uint64_t>(carry);
  }
  return product;
}

uint32_t Coefficient::valuation() const {
  for (uint32_t index = 0; index < limbs_.size(); ++index) {
    if (limbs_[index] != 0) return 64 * index + std::countr_zero(limbs_[index]);
  }
  return kBits;
}

bool Monomial::multiply(uint32_t variable) {
  uint32_t place = 0;
  while (place < degree && variables[place] < variable) ++place;
  if (place < degree && variables[place] == variable) return true;
  if (degree == kMaxDegree) return false;
  for (++degree; place < degree; ++place) std::swap(variables[place], variable);
  return true;
}

Monomial Monomial::without_first() const {
  Monomial rest{degree - 1};
  std::copy(variables.begin() + 1, variables.end(), rest.variables.begin());
  return rest;
}

Polynomial::Polynomial(uint32_t num_variables)
    : entries_(1), table_(kFirstTableSize), firsts_(num_variables + 1) {}

void Polynomial::add(const Monomial& monomial, const Coefficient& coefficient) {
  if (coefficient == Coefficient()) return;
  const uint32_t hash = hash_of(monomial);
  if (const uint32_t entry = find(monomial, hash)) {
    if ((entries_[entry].term.coefficient += coefficient) == Coefficient()) remove(entry);
    return;
  }
  if (unused_.empty()) {
    if (2 * entries_.size() > table_.size()) {
      table_.assign(2 * table_.size(), 0);
      for (uint32_t entry = 1; entry < entries_.size(); ++entry) file_by_hash(entry);
    }
    unused_.push_back(static_cast<uint32_t>(entries_.size()));
    entries_.emplace_back();
  }
  const uint32_t entry = unused_.back();
  unused_.pop_back();
  const uint32_t next = std::exchange(first_beside(monomial), entry);
  if (next == 0 && monomial.degree > 0) leaders_.push(monomial.variables[0]);
  entries_[entry] = {{monomial, coefficient}, hash, 0, 0, next};
  entries_[next].previous = entry;
  file_by_hash(entry);
  ++num_terms_;
}

Coefficient Polynomial::coefficient_of(const Monomial& monomial) const {
  return entries_[find(monomial, hash_of(monomial))].term.coefficient;
}

std::optional<uint32_t> Polynomial::lowest_variable() {
  while (!leaders_.empty() && !leads_a_term(leaders_.top())) leaders_.pop();
  return leaders_.empty() ? std::nullopt : std::optional(leaders_.top());
}

void Polynomial::extract(uint32_t variable, std::vector<Term>& terms) {
  terms.clear();
  while (const uint32_t entry = firsts_[variable + 1]) {
    terms.push_back(entries_[entry].term);
    remove(entry);
  }
}

Monomial Polynomial::shortest_monomial() const {
  const Monomial* shortest = nullptr;
  for (uint32_t entry : firsts_) {
    for (; entry != 0; entry = entries_[entry].next) {
      const Monomial& monomial = entries_[entry].term.monomial;
      if (!shortest || monomial.degree < shortest->degree) shortest = &monomial;
    }
  }
  return *shortest;
}

void Polynomial::clear() {
  while (const std::optional<uint32_t> variable = lowest_variable()) remove(firsts_[*variable + 1]);
  if (firsts_[0] != 0) remove(firsts_[0]);
}

uint32_t& Polynomial::first_beside(const Monomial& monomial) {
  return firsts_[monomial.degree == 0 ? 0 : monomial.variables[0] + 1];
}

uint32_t Polynomial::find(const Monomial& monomial, uint32_t hash) const {
  uint32_t entry = table_[hash & (table_.size() - 1)];
  while (entry != 0 &&
         (entries_[entry].hash != hash || entries_[entry].term.monomial != monomial)) {
    entry = entries_[entry].next_with_hash;
  }
  return entry;
}

void Polynomial::file_by_hash(uint32_t entry) {
  uint32_t& first = table_[entries_[entry].hash & (table_.size() - 1)];
  entries_[entry].next_with_hash = std::exchange(first, entry);
}

void Polynomial::remove(uint32_t entry) {
  const auto& [term, hash, next_with_hash, previous, next] = entries_[entry];
  uint32_t* link = &table_[hash & (table_.size() - 1)];
  while (*link != entry) link = &entries_[*link].next_with_hash;
  *link = next_with_hash;
  (previous != 0 ? entries_[previous].next : first_beside(term.monomial)) = next;
  entries_[next].previous = previous;
  unused_.push_back(entry);
  --num_terms_;
}

}  // namespace tcsexam::cec
