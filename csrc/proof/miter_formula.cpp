#include "proof/miter_formula.h"

#include <initializer_list>
#include <limits>
#include <stdexcept>
#include <vector>

namespace tcsexam {
namespace {

// The variables of one circuit, whose gates follow `num_earlier_gates` of the other.
struct Numbering {
  const Aig& aig;
  size_t num_earlier_gates;

  int32_t operator()(Literal literal) const {
    const uint32_t node = node_of(literal);
    const size_t shift = node < aig.first_gate() ? 0 : num_earlier_gates;
    const auto variable = static_cast<int32_t>(1 + node + shift);
    return is_negated(literal) ? -variable : variable;
  }
};

void add(ClauseStore& clauses, std::initializer_list<int32_t> literals) {
  clauses.add(clauses.last_id() + 1, literals);
}

void add_gates(ClauseStore& clauses, const Numbering& number) {
  uint32_t node = number.aig.first_gate();
  for (const Gate& gate : number.aig.gates) {
    const int32_t own = number(literal_of(node++));
    const int32_t left = number(gate.left);
    const int32_t right = number(gate.right);
    add(clauses, {-own, left});
    add(clauses, {-own, right});
    add(clauses, {own, -left, -right});
  }
}

}  // namespace

MiterFormula miter_formula(const Aig& a, const Aig& b, size_t max_live_bytes) {
  const size_t num_nodes = a.num_nodes() + b.gates.size();
  if (a.num_inputs != b.num_inputs || a.outputs.size() != b.outputs.size() ||
      num_nodes + a.outputs.size() >= std::numeric_limits<int32_t>::max()) {
    throw std::invalid_argument("these circuits form no miter");
  }
  const Numbering in_a{a, 0};
  const Numbering in_b{b, a.gates.size()};
  MiterFormula formula{static_cast<int32_t>(num_nodes), ClauseStore(max_live_bytes)};
  ClauseStore& clauses = formula.clauses;

  add(clauses, {-in_a(kFalse)});
  add_gates(clauses, in_a);
  add_gates(clauses, in_b);
  std::vector<int32_t> differences;
  for (size_t output = 0; output < a.outputs.size(); ++output) {
    const int32_t difference = ++formula.num_variables;
    const int32_t one = in_a(a.outputs[output]);
    const int32_t other = in_b(b.outputs[output]);
    add(clauses, {-difference, one, other});
    add(clauses, {-difference, -one, -other});
    differences.push_back(difference);
  }
  clauses.add(clauses.last_id() + 1, differences);
  return formula;
}

}  // namespace tcsexam
