#include "sygus/solution.h"

namespace tcsexam::sygus {
namespace {

void check_signature(const Document& document, const Definition& given, const Signature& wanted) {
  const Signature& found = given.signature;
  if (found.sort != wanted.sort) {
    document.fail(*given.place, quote(found.name), " returns ", quote(found.sort), ", wanted ",
                  wanted.sort);
  }
  if (found.parameters.size() != wanted.parameters.size()) {
    document.fail(*given.place, quote(found.name), " has ", found.parameters.size(),
                  " parameters, wanted ", wanted.parameters.size());
  }
  for (size_t index = 0; index < found.parameters.size(); ++index) {
    if (found.parameters[index].sort == wanted.parameters[index].sort) continue;
    document.fail(*given.place, "parameter ", index + 1, " of ", quote(found.name), " is ",
                  quote(found.parameters[index].sort), ", wanted ", wanted.parameters[index].sort);
  }
}

void check_grammar(const Document& document, const Expression& body, const Function& function,
                   const Control& control) {
  const std::optional<uint32_t> blamed =
      function.target->grammar->find_underivable(function.terms, function.root, control);
  if (!blamed) return;
  const Expression* place = function.terms[*blamed].place;
  document.fail_wanting(place ? *place : body,
                        concat("a term that the grammar of ", function.signature.name, " derives"));
}

}  // namespace

Solution::Solution(const Problem& problem, const Document& document,
                   std::vector<Definition> definitions, const Control& control) {
  const TermOptions options{.sort_aliases = &problem.sort_aliases, .functions = &helpers_};
  std::unordered_set<std::string_view> defined;
  for (Definition& definition : definitions) {
    control.poll();
    const std::string_view name = definition.signature.name;
    if (problem.function_names.contains(name)) {
      document.fail(*definition.place, quote(name), " is a function of the instance");
    }
    if (!defined.insert(name).second) {
      document.fail(*definition.place, quote(name), " is defined twice");
    }
    const Target* target = problem.find_target(name);
    if (target) check_signature(document, definition, target->signature);
    const Expression& body = *definition.body;
    Function& function = functions_.emplace_back(document, std::move(definition), options);
    function.target = target;
    if (!target) helpers_[name] = helper_symbol(name);
    if (target && target->grammar) check_grammar(document, body, function, control);
  }
  for (const Target& target : problem.targets) {
    if (defined.contains(target.signature.name)) continue;
    reject(document.text().name(), ": there is no definition of ", quote(target.signature.name));
  }
}

}  // namespace tcsexam::sygus
