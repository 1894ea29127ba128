// Stabilizer codes on up to 64 qubits. Phases are left out.
#pragma once

#include <string>
#include <vector>

#include "witness/table.h"
#include "witness/violations.h"

namespace tcsexam {

struct Pauli {
  uint64_t x = 0;
  uint64_t z = 0;

  Pauli operator^(const Pauli& other) const { return {x ^ other.x, z ^ other.z}; }
};

struct Stabilizer {
  size_t qubits = 0;
  std::vector<Pauli> generators;
};

// A generator to a row: one entry for each qubit (I = 0, X = 1, Z = 2, Y = 3), or all its X bits
// and then all its Z bits. Where `qubits` is 0, an even number of zeros and ones is the second
// form.
Stabilizer read_stabilizer(const Table& table, size_t qubits, const Meter& meter);

// Adds every two generators that anticommute.
void find_anticommuting(const Stabilizer& code, Violations& found, const Meter& meter);
// Adds every generator that is a product of earlier ones.
void find_dependent(const Stabilizer& code, Violations& found);

// A lightest operator that commutes with all generators and is no product of them. The generators
// must commute, be independent, and be fewer than the qubits.
Pauli lightest_logical(const Stabilizer& code, Meter& meter);

// Adds one violation, whose culprit is the qubits that the operator acts on.
void add_support(const Pauli& pauli, Violations& found);

size_t weight(const Pauli& pauli);
std::string spell_pauli(const Pauli& pauli, size_t qubits);

}  // namespace tcsexam
