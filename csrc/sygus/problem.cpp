#include "sygus/problem.h"

#include <algorithm>

namespace tcsexam::sygus {
namespace {

using Names = std::unordered_set<std::string_view>;

// The parameters of a macro, and whatever is bound anywhere in its body.
Names local_names(const Definition& macro) {
  Names names;
  for (const Parameter& parameter : macro.signature.parameters) names.insert(parameter.name);
  for (const Expression* part = macro.body; part != macro.body->next(); ++part) {
    const bool binds =
        part->starts_with("let") || part->starts_with("forall") || part->starts_with("exists");
    if (!binds || part->extent == 2) continue;
    for (const Expression* binding : part->first()->next()->elements()) {
      if (binding->extent > 1) names.insert(binding->first()->text);
    }
  }
  return names;
}

}  // namespace

Problem::Problem(const Text& source) : text(source), document(text) {
  const std::vector<const Expression*> commands = document.root().elements();
  for (const Expression* command : commands) read_command(*command);
  if (targets.empty()) reject(text.name(), ": there is no synth-fun or synth-inv");
  if (!has_check_synth_) reject(text.name(), ": there is no (check-synth)");
  for (const Expression* command : commands) {
    if (command->starts_with("inv-constraint")) read_invariant_constraint(*command);
  }
  mark_late_macros();
}

const Target* Problem::find_target(std::string_view name) const {
  const auto found = std::ranges::find_if(
      targets, [&](const Target& target) { return target.signature.name == name; });
  return found == targets.end() ? nullptr : &*found;
}

void Problem::read_command(const Expression& command) {
  if (command.extent == 1) document.fail_wanting(command, "a command");
  const Expression& name = *command.first();
  if (name.is("constraint")) {
    if (name.next() == command.next() || name.next()->next() != command.next()) {
      document.fail_wanting(command, "(constraint term)");
    }
    constraints.push_back(name.next());
  } else if (name.is("set-logic")) {
    logic = document.symbol(*document.list(command, "(set-logic name)", 2, 2)[1], "a logic");
  } else if (name.is("define-fun")) {
    macros.push_back({Definition(document, command, sort_aliases), false});
    add_function_name(command, macros.back().definition.signature.name);
  } else if (name.is("declare-fun")) {
    const auto parts = document.list(command, "(declare-fun name sorts sort)", 4, 4);
    add_function_name(command, document.symbol(*parts[1], "the name of a function"));
    declarations.push_back(&command);
  } else if (name.is("declare-sort")) {
    declarations.push_back(&command);
  } else if (name.is("define-sort")) {
    read_sort_alias(command);
  } else if (name.is("declare-var") || name.is("declare-primed-var")) {
    read_variable(command, name.is("declare-primed-var"));
  } else if (name.is("synth-fun") || name.is("synth-inv")) {
    read_target(command, name.is("synth-inv"));
  } else if (name.is("check-synth")) {
    has_check_synth_ = true;
  } else if (!name.is("inv-constraint") && !name.is("set-option") && !name.is("set-options") &&
             !name.is("set-info")) {
    document.fail_wanting(name, "a command of SyGuS");
  }
}

// An alias with parameters is left to the prover.
void Problem::read_sort_alias(const Expression& command) {
  constexpr size_t kMaxBytes = 1 << 10;
  const auto parts = document.list(command, "(define-sort name parameters sort)", 3, 4);
  if (parts.size() == 4 && parts[2]->extent > 1) return declarations.push_back(&command);
  std::string sort = spell(*parts.back(), sort_aliases);
  if (sort.size() > kMaxBytes) document.fail(command, "the sort is over ", kMaxBytes, " bytes");
  sort_aliases[document.symbol(*parts[1], "the name of a sort")] = std::move(sort);
}

void Problem::read_variable(const Expression& command, bool primed) {
  const auto parts = document.list(command, "a variable's name and sort", 3, 3);
  const std::string sort = spell(*parts[2], sort_aliases);
  std::vector<std::string_view> names{document.symbol(*parts[1], "the name of a variable")};
  if (primed) {
    const size_t end = names[0].size() - names[0].ends_with('|');
    names.push_back(
        primed_names_.emplace_back(concat(names[0].substr(0, end), "!", names[0].substr(end))));
  }
  for (const std::string_view name : names) {
    const auto [entry, is_new] = variable_sorts_.try_emplace(name, sort);
    if (is_new) variables.push_back({name, sort});
    if (entry->second != sort) document.fail(command, quote(name), " is declared with two sorts");
  }
}

// Version 2 lists the nonterminals before the rules, which say all the same.
void Problem::read_target(const Expression& command, bool is_invariant) {
  const size_t least = is_invariant ? 3 : 4;
  const auto parts = document.list(command, "a function to synthesise", least, least + 2);
  Target target;
  target.signature = {document.symbol(*parts[1], "the name of a function"),
                      read_parameters(document, *parts[2], sort_aliases),
                      is_invariant ? "Bool" : spell(*parts[3], sort_aliases)};
  const std::string_view name = target.signature.name;
  if (find_target(name) || function_names.contains(name)) {
    document.fail(command, quote(name), " is declared twice");
  }
  if (parts.size() > least) {
    target.grammar.emplace(document, *parts.back(), target.signature.parameters, sort_aliases);
  }
  targets.push_back(std::move(target));
}

void Problem::add_function_name(const Expression& place, std::string_view name) {
  if (find_target(name) || !function_names.insert(name).second) {
    document.fail(place, quote(name), " is declared twice");
  }
}

void Problem::read_invariant_constraint(const Expression& command) {
  const auto parts = document.list(command, "(inv-constraint invariant pre trans post)", 5, 5);
  const auto name = [&](int index) { return document.symbol(*parts[index], "a function's name"); };
  const Target* invariant = find_target(name(1));
  if (invariant == nullptr) document.fail_wanting(*parts[1], "a function to synthesise");
  invariant_constraints.push_back({invariant, name(2), name(3), name(4)});
}

void Problem::mark_late_macros() {
  Names late;
  for (const Target& target : targets) late.insert(target.signature.name);
  for (const Parameter& variable : variables) late.insert(variable.name);
  for (Macro& macro : macros) {
    const Names local = local_names(macro.definition);
    const Expression* body = macro.definition.body;
    macro.is_late = std::any_of(body, body->next(), [&](const Expression& part) {
      return late.contains(part.text) && !local.contains(part.text);
    });
    if (macro.is_late) late.insert(macro.definition.signature.name);
  }
}

}  // namespace tcsexam::sygus
