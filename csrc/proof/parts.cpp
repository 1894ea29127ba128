#include "proof/parts.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "proof/cones.h"
#include "proof/words.h"

namespace tcsexam::proof {
namespace {

constexpr size_t kMaxListLength = size_t{1} << 27;

std::vector<int64_t> read_list(ProofReader& reader) {
  std::vector<int64_t> numbers;
  while (const int64_t number = reader.integer("a number or 0")) {
    if (numbers.size() == kMaxListLength) throw Undecided("a step of the proof is too long");
    numbers.push_back(number);
  }
  return numbers;
}

ClauseStore::Clause cited(const ClauseStore& clauses, int64_t hint) {
  const std::optional<ClauseStore::Clause> clause = clauses.find(hint);
  demand(clause.has_value(), "a hint names a clause that is absent or was deleted");
  return *clause;
}

bool implies(ClauseStore::Clause clause, std::initializer_list<int32_t> weaker) {
  return std::ranges::all_of(clause, [&](int32_t x) { return std::ranges::count(weaker, x) > 0; });
}

// From the clauses (-g l), (-g r) and (g -l -r) of each.
std::vector<Definition> gates_of(const ClauseStore& clauses, const std::vector<int64_t>& hints) {
  demand(hints.size() % 3 == 0, "its hints are not three for each gate");
  std::vector<Definition> gates;
  for (size_t at = 0; at < hints.size(); at += 3) {
    const auto left = cited(clauses, hints[at]), right = cited(clauses, hints[at + 1]);
    demand(left.size() == 2 && right.size() == 2 && left[0] == right[0] &&
               implies(cited(clauses, hints[at + 2]), {-left[0], -left[1], -right[1]}),
           "three of its hints define no gate");
    gates.push_back({Definition::kAnd, 2, {left[1], right[1], -left[0]}});
  }
  return gates;
}

}  // namespace

std::vector<int32_t> PartsChecker::check(char rule, ProofReader& reader,
                                         const ClauseStore& clauses) {
  const auto read_literals = [&] {
    Literals literals;
    for (const int64_t number : read_list(reader)) literals.push_back(definitions_.literal(number));
    return literals;
  };
  const Literals first = read_literals();
  if (rule == 'a' || rule == 'm' || rule == 'x') {
    define(rule, first);
  } else if (rule == 'g') {
    check_gate_clause(first);
    return first;
  } else if (rule == 'w') {
    join(check_word(definitions_, first, read_list(reader), control_));
  } else if (rule == 'b') {
    check_by_diagrams(definitions_.cone(first, read_literals(), {}), control_);
    join(first);
  } else if (rule == 'e') {
    const Literals cut = read_literals();
    check_by_enumeration(definitions_.cone(first, cut, gates_of(clauses, read_list(reader))),
                         control_);
    join(first);
  } else {
    demand(first.size() == 2, "it does not begin with two literals");
    const int32_t x = first[0], y = first[1];
    if (rule == 'i') {
      demand(definitions_.class_of(x) == definitions_.class_of(-y), "they are not known to differ");
      return first;
    }
    if (rule == 'p') {
      check_parity(first, read_literals());
    } else if (rule == 's') {
      demand(is_congruent(x, y, true) || is_congruent(x, y, false), "their definitions differ");
    } else {
      const std::vector<int64_t> hints = read_list(reader);
      demand(hints.size() == 2 && implies(cited(clauses, hints[0]), {-x, y}) &&
                 implies(cited(clauses, hints[1]), {x, -y}),
             "its hints do not say that they are equal");
    }
    join(first);
  }
  return {};
}

void PartsChecker::define(char rule, const Literals& literals) {
  const auto size = static_cast<int32_t>(std::min<size_t>(literals.size(), 4));
  demand((size == 2 && rule != 'm') || (size == 3 && rule != 'a'), "it has too few or many leaves");
  Definition definition{rule == 'a'   ? Definition::kAnd
                        : rule == 'm' ? Definition::kMajority
                                      : Definition::kXor,
                        size};
  std::ranges::copy(literals, definition.literals.begin());
  definitions_.add(definition);
}

// By truth tables over the classes of their leaves, of which there are at most six.
bool PartsChecker::is_congruent(int32_t x, int32_t y, bool opens_y) {
  constexpr std::array<uint64_t, 7> kTables = {0,
                                               0xAAAAAAAAAAAAAAAA,
                                               0xCCCCCCCCCCCCCCCC,
                                               0xF0F0F0F0F0F0F0F0,
                                               0xFF00FF00FF00FF00,
                                               0xFFFF0000FFFF0000,
                                               0xFFFFFFFF00000000};
  std::array<int32_t, kTables.size()> classes{kFalseVariable};
  const auto table_of_leaf = [&](int32_t literal) {
    const int32_t found = definitions_.class_of(literal);
    size_t place = 0;
    while (classes[place] != 0 && classes[place] != std::abs(found)) ++place;
    classes[place] = std::abs(found);
    return found < 0 ? ~kTables[place] : kTables[place];
  };
  const auto table_of = [&](int32_t literal, bool opens) {
    const Definition& gate = definitions_.of(literal);
    if (!opens || gate.kind == Definition::kNone) return table_of_leaf(literal);
    const uint64_t table = gate.evaluate(table_of_leaf);
    return literal < 0 ? ~table : table;
  };
  return table_of(x, true) == table_of(y, opens_y);
}

// Each sum and its leaves add up to 0 over GF(2). With the pair, everything has to cancel.
void PartsChecker::check_parity(const Literals& pair, const Literals& sums) {
  std::set<int32_t> left;
  bool is_one = false;
  const auto add = [&](int32_t literal) {
    const int32_t found = definitions_.class_of(literal);
    is_one ^= found < 0;
    if (!left.insert(std::abs(found)).second) left.erase(std::abs(found));
  };
  for (const int32_t literal : pair) add(literal);
  for (const int32_t sum : sums) {
    demand(sum > 0 && definitions_.of(sum).kind == Definition::kXor, "it opens what is no sum");
    add(sum);
    for (const int32_t leaf : definitions_.of(sum).leaves()) add(leaf);
  }
  left.erase(kFalseVariable);
  demand(left.empty() && !is_one, "its sums do not cancel");
}

void PartsChecker::check_gate_clause(const Literals& clause) const {
  demand(!clause.empty() && definitions_.of(clause[0]).kind == Definition::kAnd, "it names no AND");
  const int32_t gate = std::abs(clause[0]);
  const auto [x, y, none] = definitions_.of(gate).literals;
  demand(clause == Literals{-gate, x} || clause == Literals{-gate, y} ||
             clause == Literals{gate, -x, -y},
         "it is no clause of that gate");
}

void PartsChecker::join(const Literals& pairs) {
  for (size_t at = 0; at < pairs.size(); at += 2) definitions_.join(pairs[at], pairs[at + 1]);
}

}  // namespace tcsexam::proof
