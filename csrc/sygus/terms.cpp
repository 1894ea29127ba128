#include "sygus/terms.h"

#include <algorithm>
#include <unordered_set>

namespace tcsexam::sygus {
namespace {

// (_ bv5 4) as #b0101. Wider or larger ones are left to the prover.
std::optional<std::string> as_binary_literal(const std::vector<const Expression*>& parts) {
  constexpr int kMaxBits = 96;
  if (parts.size() != 3 || parts[2]->token != Token::kInteger) return std::nullopt;
  const std::string_view name = parts[1]->text;
  if (!name.starts_with("bv") || name.find_first_not_of("0123456789", 2) != name.npos) {
    return std::nullopt;
  }
  const std::optional<Int128> value = parse_integer(name.substr(2));
  const Int128 width = *parse_integer(parts[2]->text);
  if (!value || width < 1 || width > kMaxBits || *value >> width != 0) return std::nullopt;
  std::string literal = "#b";
  for (int bit = width - 1; bit >= 0; --bit) literal += (*value >> bit & 1) ? '1' : '0';
  return literal;
}

}  // namespace

Terms::Terms(const Document& document, const std::vector<Parameter>& parameters,
             TermOptions options)
    : document_(document), options_(options) {
  for (const Parameter& parameter : parameters) {
    bound_[parameter.name].push_back(size());
    terms_.push_back({TermKind::kParameter, parameter.name, nullptr});
  }
}

uint32_t Terms::read(const Expression& expression) {
  tasks_.assign(1, {Stage::kRead, &expression});
  results_.clear();
  while (!tasks_.empty()) {
    const auto [stage, current] = tasks_.back();
    tasks_.pop_back();
    switch (stage) {
      case Stage::kRead:
        current->is_list() ? read_list(*current) : read_atom(*current);
        break;
      case Stage::kApply:
        apply(*current);
        break;
      case Stage::kBind:
        bind(*current);
        break;
      case Stage::kUnbind:
        for (const Expression* binding : current->elements()) {
          bound_[binding->first()->text].pop_back();
        }
        break;
    }
  }
  return results_.back();
}

// Takes the term's arguments off the results, and puts the term there.
void Terms::push(Term term, uint32_t num_arguments) {
  term.first_argument = arguments_.size();
  term.num_arguments = num_arguments;
  arguments_.insert(arguments_.end(), results_.end() - num_arguments, results_.end());
  results_.resize(results_.size() - num_arguments);
  results_.push_back(size());
  terms_.push_back(term);
}

const uint32_t* Terms::find_bound(std::string_view name) const {
  const auto found = bound_.find(name);
  return found == bound_.end() || found->second.empty() ? nullptr : &found->second.back();
}

void Terms::read_atom(const Expression& atom) {
  if (atom.token == Token::kKeyword) document_.fail_wanting(atom, "a term");
  if (atom.token != Token::kSymbol) {
    const bool negative = atom.text.starts_with('-');
    push({TermKind::kLiteral, atom.text.substr(negative), &atom, 0, 0, atom.token});
    if (negative) push({TermKind::kFunction, "-", &atom}, 1);
  } else if (const uint32_t* term = find_bound(atom.text)) {
    results_.push_back(*term);
  } else {
    push({TermKind::kFunction, function_name(atom), &atom});
  }
}

void Terms::read_list(const Expression& list) {
  if (list.extent == 1 || list.first()->next() == list.next()) {
    document_.fail_wanting(list, "a function with its arguments");
  }
  const Expression& head = *list.first();
  if (head.is("_")) return read_indexed(list);
  if (head.is("let")) return read_let(list);
  if (head.is("forall") || head.is("exists") || head.is("lambda") || head.is("match")) {
    document_.fail_wanting(head, "a function; only `let` may bind names in a definition");
  }
  if (options_.is_grammar &&
      (head.is("Constant") || head.is("Variable") || head.is("InputVariable"))) {
    const TermKind kind = head.is("Constant") ? TermKind::kAnyConstant : TermKind::kAnyVariable;
    return push({kind, keep(spell(*head.next(), *options_.sort_aliases)), &list});
  }
  tasks_.push_back({Stage::kApply, &list});
  const size_t first_task = tasks_.size();
  for (const Expression* each = head.next(); each != list.next(); each = each->next()) {
    tasks_.push_back({Stage::kRead, each});
  }
  std::reverse(tasks_.begin() + first_task, tasks_.end());
}

void Terms::read_indexed(const Expression& list) {
  if (std::optional<std::string> literal = as_binary_literal(list.elements())) {
    push({TermKind::kLiteral, keep(std::move(*literal)), &list, 0, 0, Token::kBitVector});
  } else {
    push({TermKind::kFunction, function_name(list), &list});
  }
}

// All the values are read before any of the names is bound.
void Terms::read_let(const Expression& let) {
  const auto parts = document_.list(let, "(let bindings body)", 3, 3);
  tasks_.push_back({Stage::kUnbind, parts[1]});
  tasks_.push_back({Stage::kRead, parts[2]});
  tasks_.push_back({Stage::kBind, parts[1]});
  std::unordered_set<std::string_view> names;
  for (const Expression* binding : document_.list(*parts[1], "a list of bindings", 1)) {
    const auto name_and_value = document_.list(*binding, "a binding as (name term)", 2, 2);
    const std::string_view name = document_.symbol(*name_and_value[0], "a name to bind");
    if (!names.insert(name).second) document_.fail(*binding, quote(name), " is bound twice");
    tasks_.push_back({Stage::kRead, name_and_value[1]});
  }
}

// The first binding's value was read last.
void Terms::bind(const Expression& bindings) {
  for (const Expression* binding : bindings.elements()) {
    bound_[binding->first()->text].push_back(results_.back());
    results_.pop_back();
  }
}

void Terms::apply(const Expression& list) {
  const Expression& head = *list.first();
  uint32_t count = 0;
  for (const Expression* each = head.next(); each != list.next(); each = each->next()) ++count;
  push({TermKind::kFunction, function_name(head), &list}, count);
}

std::string_view Terms::function_name(const Expression& name) {
  if (name.starts_with("_") && name.elements().size() + 1 == name.extent) return keep(spell(name));
  if (name.starts_with("as") && name.elements().size() == 3 && name.first()->next()->is("const")) {
    return keep(spell(name, *options_.sort_aliases));
  }
  const std::string_view symbol = document_.symbol(name, "the name of a function");
  if (find_bound(symbol))
    document_.fail(name, quote(symbol), " is a variable here, not a function");
  if (options_.functions == nullptr) return symbol;
  const auto renamed = options_.functions->find(symbol);
  return renamed == options_.functions->end() ? symbol : renamed->second;
}

// Parameters are bound too, since `let` can repeat a long name cheaply.
std::string Terms::spell_out(uint32_t root) const {
  const auto symbol_of = [](uint32_t index) { return private_symbol('t', to_text(index)); };
  std::string text;
  for (uint32_t index = 0; index < size(); ++index) {
    const Term& term = terms_[index];
    text += concat("(let ((", symbol_of(index), term.num_arguments ? " (" : " ");
    text +=
        term.kind == TermKind::kParameter ? parameter_symbol(term.name) : std::string(term.name);
    for (const uint32_t argument : arguments(term)) text += concat(" ", symbol_of(argument));
    text += term.num_arguments ? "))) " : ")) ";
  }
  return text + symbol_of(root) + std::string(size(), ')');
}

}  // namespace tcsexam::sygus
