#include "qbf/formula.h"

#include <bit>
#include <utility>

#include "qbf/literal_set.h"

namespace tcsexam::qbf {
namespace {

constexpr int64_t kMaxNumber = Numbering::kMaxNumber;
constexpr size_t kMaxBytes = size_t{1} << 32;

}  // namespace

Formula::Formula(const Text& text) : numbering_(text.bytes().size()) {
  const size_t size = text.bytes().size();
  if (size > kMaxBytes) reject(text.name(), ": larger than the limit of ", kMaxBytes, " bytes");
  Scanner in(text, Layout::kLines);
  in.next_line('c');
  in.expect("p");
  in.expect("cnf");
  const int64_t num_declared = in.integer("the number of variables", 0, kMaxInt64);
  const char* header = in.position();
  const size_t promised = in.integer("the number of clauses", 0, kMaxInt64);
  in.end_line();
  read_prefix(in);
  last_variable_ = levels_.size() - 1;
  read_matrix(in);
  const size_t found = num_clauses() + tautologies_.size();
  if (found < promised)
    in.fail_at(header, "the header has ", promised, " clauses, but ", found, " follow");
  outgrows_header_ = found > promised || std::cmp_greater(numbering_.last_number(), num_declared);
  place_gates(num_declared, size);
  index_clauses();
}

void Formula::read_prefix(Scanner& in) {
  Level level = 2;  // Above the free variables, so that 0 can mean "not yet bound".
  while (in.next_line('c')) {
    const bool universal = in.accept("a");
    if (!universal && !in.accept("e")) return;
    if (level % 2 != universal) ++level;
    while (const int64_t number = in.has_token() ? in.integer("a variable", 0, kMaxNumber) : 0) {
      const size_t variable = numbering_.add(number) / 2;
      if (variable >= levels_.size()) levels_.resize(variable + 1, 0);
      if (levels_[variable] != 0) in.fail("the variable ", number, " is quantified twice");
      levels_[variable] = level;
    }
    in.end_line();
  }
}

void Formula::read_matrix(Scanner& in) {
  constexpr size_t kMaxReserved = 1 << 26;  // The guess is several times too large as a rule.
  literals_.reserve(in.room_for(kMaxReserved));
  LiteralSet seen;
  seen.set_bound(literal_bound());
  bool tautology = false;
  const auto close_clause = [&] {
    if (tautology) {
      tautologies_.push_back(num_clauses() + tautologies_.size());
      literals_.resize(starts_.back());
    } else {
      starts_.push_back(literals_.size());
    }
    tautology = false;
    seen.clear();
  };
  while (in.next_line('c') && in.peek() != '%') {
    do {
      const Literal literal = numbering_.add(in.integer("a literal", -kMaxNumber, kMaxNumber));
      if (literal == kNoLiteral) {
        close_clause();
        continue;
      }
      if (literal >= literal_bound()) {
        last_variable_ = literal / 2;
        levels_.resize(last_variable_ + 1, 0);
        seen.set_bound(literal_bound());
      }
      tautology |= seen.contains(negation(literal));
      if (seen.insert(literal)) literals_.push_back(literal);
    } while (in.has_token());
  }
  if (literals_.size() > starts_.back()) in.fail_wanting("the 0 that ends a clause");
}

// A header that is too small is passed over, and so is one that far outgrows the file.
void Formula::place_gates(int64_t num_declared, size_t num_bytes) {
  const int64_t num_unused = num_declared - numbering_.last_number();
  const bool is_credible = num_unused >= 0 && std::cmp_less_equal(num_unused, num_bytes);
  before_gates_ = is_credible ? std::min(num_declared, kMaxNumber) : numbering_.last_number();
  last_gate_ = std::min<int64_t>(before_gates_ + num_clauses() + tautologies_.size(), kMaxNumber);
  levels_.push_back(std::ranges::max(levels_) | 1);
}

std::optional<uint32_t> Formula::clause_of_gate(Literal literal) const {
  const uint32_t variable = numbering_.variable_of(literal);
  if (variable <= before_gates_) return std::nullopt;
  const uint32_t position = variable - before_gates_ - 1;
  const auto next = std::ranges::lower_bound(tautologies_, position);
  if (next != tautologies_.end() && *next == position) return std::nullopt;
  return position - (next - tautologies_.begin());
}

// Equal clauses share one entry, so that repeats cannot make a long run in the table.
void Formula::index_clauses() {
  constexpr size_t kAhead = 8;
  table_.assign(std::bit_ceil(num_clauses() + num_clauses() / 2 + 1), {0, kNoClause});
  std::array<uint32_t, kAhead> hashes{};
  LiteralSet members;
  members.set_bound(literal_bound());
  for (size_t next = 0; next < num_clauses() + kAhead; ++next) {
    uint32_t& code = hashes[next % kAhead];
    if (next >= kAhead) {
      const uint32_t index = next - kAhead;
      members.clear();
      for (const Literal literal : clause(index)) members.insert(literal);
      const auto contains = [&](Literal literal) { return members.contains(literal); };
      table_[find_place(code, clause(index).size(), contains)] = {code, index};
    }
    if (next < num_clauses()) {
      code = hash(clause(next));
      __builtin_prefetch(&table_[code & (table_.size() - 1)]);
    }
  }
}

// A sum, so that the order of the literals does not matter.
uint32_t Formula::hash(std::span<const Literal> literals) {
  constexpr uint64_t kOddMultiplier = 0x9e3779b97f4a7c15;
  uint64_t sum = 0;
  for (const Literal literal : literals) {
    const uint64_t spread = literal * kOddMultiplier;
    sum += (spread ^ spread >> 32) * kOddMultiplier;
  }
  return sum >> 32;
}

}  // namespace tcsexam::qbf
