#include "sygus/grammar.h"

#include <algorithm>
#include <bitset>
#include <map>

namespace tcsexam::sygus {
namespace {

constexpr uint32_t kNone = UINT32_MAX;
constexpr uint64_t kMaxWork = uint64_t{1} << 27;  // States looked at.
constexpr uint32_t kTermsBetweenPolls = 1 << 10;

// Bit-vectors are compared in binary.
std::string head_of(const Term& term) {
  if (term.token != Token::kBitVector || term.name.starts_with("#b")) return std::string(term.name);
  std::string bits = "#b";
  for (const char digit : term.name.substr(2)) {
    bits += std::bitset<4>(std::stoi(std::string(1, digit), nullptr, 16)).to_string();
  }
  return bits;
}

std::string constant_head(std::string_view sort) {
  return concat("(Constant ", sort, ")");
}

// The sort of a literal or of a negated number. Empty for any other term.
std::string constant_sort(const Terms& terms, const Term& term) {
  const bool negated = term.name == "-" && term.num_arguments == 1;
  const Token token = negated ? terms[terms.arguments(term)[0]].token : term.token;
  if (token == Token::kInteger) return "Int";
  if (token == Token::kDecimal) return "Real";
  if (term.num_arguments != 0) return "";
  if (token == Token::kString) return "String";
  if (token == Token::kBitVector) return concat("(_ BitVec ", head_of(term).size() - 2, ")");
  return term.name == "true" || term.name == "false" ? "Bool" : "";
}

// A term has no `let` left, so nothing can match such a production.
bool has_let(const Expression& production) {
  return std::any_of(&production, production.next(),
                     [](const Expression& part) { return part.is("let"); });
}

}  // namespace

Grammar::Grammar(const Document& document, const Expression& rules,
                 const std::vector<Parameter>& parameters, const Replacements& sort_aliases)
    : start_(parameters.size()) {
  std::vector<Parameter> names = parameters;
  std::vector<const Expression*> productions;
  for (const Expression* rule : document.list(rules, "a grammar", 1)) {
    const auto parts = document.list(*rule, "(nonterminal sort productions)", 3, 3);
    names.push_back({document.symbol(*parts[0], "a nonterminal"), ""});
    productions.push_back(parts[2]);
  }
  Terms patterns(document, names, {.sort_aliases = &sort_aliases, .is_grammar = true});
  for (uint32_t rule = 0; rule < productions.size(); ++rule) {
    for (const Expression* production :
         document.list(*productions[rule], "a list of productions")) {
      if (has_let(*production)) continue;
      const uint32_t state = patterns.read(*production);
      states_.resize(patterns.size());
      states_[state].implied.push_back(start_ + rule);
    }
  }
  add_patterns(patterns, parameters);
}

void Grammar::add_patterns(const Terms& patterns, const std::vector<Parameter>& parameters) {
  states_.resize(patterns.size());
  for (uint32_t state = 0; state < patterns.size(); ++state) {
    const Term& pattern = patterns[state];
    if (pattern.kind == TermKind::kAnyVariable) {
      for (uint32_t index = 0; index < parameters.size(); ++index) {
        if (parameters[index].sort == pattern.name) states_[index].implied.push_back(state);
      }
    } else if (pattern.kind != TermKind::kParameter) {
      const bool any = pattern.kind == TermKind::kAnyConstant;
      const uint32_t head = heads_.intern(any ? constant_head(pattern.name) : head_of(pattern));
      states_by_head_.resize(heads_.size());
      states_by_head_[head].push_back(state);
      const std::span<const uint32_t> arguments = patterns.arguments(pattern);
      states_[state].arguments.assign(arguments.begin(), arguments.end());
    }
  }
}

class Grammar::Run {
 public:
  using States = std::vector<uint32_t>;  // Sorted.

  Run(const Grammar& grammar, const Terms& terms, const Control& control)
      : grammar_(grammar), terms_(terms), control_(control), reached_(grammar.states_.size()) {
    for (uint32_t index = 0; index < terms.size(); ++index) {
      if (index % kTermsBetweenPolls == 0) control.poll();
      set_of_.push_back(terms[index].kind == TermKind::kParameter ? close({index}) : step(index));
    }
  }

  const States& states_of(uint32_t term) const { return *sets_[set_of_[term]]; }
  bool matches(uint32_t term, uint32_t state) const {
    return std::ranges::binary_search(states_of(term), state);
  }

 private:
  uint32_t step(uint32_t index) {
    const Term& term = terms_[index];
    const std::string sort = constant_sort(terms_, term);
    const uint32_t head = grammar_.heads_.find(head_of(term)).value_or(kNone);
    const uint32_t constant =
        sort.empty() ? kNone : grammar_.heads_.find(constant_head(sort)).value_or(kNone);
    std::vector<uint32_t> key{head, constant};
    for (const uint32_t argument : terms_.arguments(term)) key.push_back(set_of_[argument]);
    const auto [entry, is_new] = steps_.try_emplace(std::move(key));
    if (!is_new) return entry->second;

    States found = constant == kNone ? States() : grammar_.states_by_head_[constant];
    const auto match = [&](uint32_t argument, uint32_t state) { return matches(argument, state); };
    if (head != kNone) {
      for (const uint32_t state : grammar_.states_by_head_[head]) {
        const std::vector<uint32_t>& wanted = grammar_.states_[state].arguments;
        if (std::ranges::equal(terms_.arguments(term), wanted, match)) found.push_back(state);
        work_ += 1 + wanted.size();
      }
    }
    return entry->second = close(std::move(found));
  }

  // Adds all that distinct states imply, and numbers the set.
  uint32_t close(States states) {
    for (const uint32_t state : states) reached_[state] = true;
    for (size_t next = 0; next < states.size(); ++next) {
      for (const uint32_t implied : grammar_.states_[states[next]].implied) {
        if (!reached_[implied]) states.push_back(implied);
        reached_[implied] = true;
        ++work_;
      }
    }
    for (const uint32_t state : states) reached_[state] = false;
    if (work_ > control_.scaled(kMaxWork)) {
      throw Undecided("the budget ran out while matching the grammar");
    }
    std::ranges::sort(states);
    const auto [entry, is_new] = numbers_.try_emplace(std::move(states), sets_.size());
    if (is_new) sets_.push_back(&entry->first);
    return entry->second;
  }

  const Grammar& grammar_;
  const Terms& terms_;
  const Control& control_;
  uint64_t work_ = 0;
  std::vector<bool> reached_;
  std::map<States, uint32_t> numbers_;
  std::vector<const States*> sets_;
  std::map<std::vector<uint32_t>, uint32_t> steps_;
  std::vector<uint32_t> set_of_;
};

std::optional<uint32_t> Grammar::find_underivable(const Terms& terms, uint32_t root,
                                                  const Control& control) const {
  const Run run(*this, terms, control);
  if (run.matches(root, start_)) return std::nullopt;
  for (uint32_t blamed = root;;) {
    const std::span<const uint32_t> arguments = terms.arguments(terms[blamed]);
    const auto unmatched =
        std::ranges::find_if(arguments, [&](uint32_t term) { return run.states_of(term).empty(); });
    if (unmatched == arguments.end()) return blamed;
    blamed = *unmatched;
  }
}

}  // namespace tcsexam::sygus
