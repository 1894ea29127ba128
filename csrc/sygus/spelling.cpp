#include "sygus/spelling.h"

#include <unordered_set>

namespace tcsexam::sygus {
namespace {

using Places = std::unordered_set<const Expression*>;

void find_sorts_of_bindings(const Expression& let, Places& sorts) {
  const std::vector<const Expression*> parts = let.elements();
  if (parts.size() < 2) return;
  for (const Expression* binding : parts[1]->elements()) {
    const std::vector<const Expression*> name_sort_value = binding->elements();
    if (name_sort_value.size() == 3) sorts.insert(name_sort_value[1]);
  }
}

}  // namespace

std::string spell(const Expression& expression, const Replacements& replacements) {
  std::string text;
  std::vector<const Expression*> ends;
  Places left_out;
  for (const Expression* each = &expression; each != expression.next();) {
    if (left_out.erase(each)) {
      each = each->next();
    } else {
      if (!text.empty() && text.back() != '(') text += ' ';
      const auto replaced = replacements.find(each->text);
      text += replaced == replacements.end() ? each->text : replaced->second;
      if (each->is_list()) ends.push_back(each->next());
      if (each->starts_with("BitVec") && each->extent == 3 && each[2].token == Token::kInteger) {
        text += '_';
      }
      if (each->starts_with("let")) find_sorts_of_bindings(*each, left_out);
      ++each;
    }
    for (; !ends.empty() && ends.back() == each; ends.pop_back()) text += ')';
  }
  return text;
}

std::vector<Parameter> read_parameters(const Document& document, const Expression& list,
                                       const Replacements& sort_aliases) {
  std::vector<Parameter> parameters;
  std::unordered_set<std::string_view> names;
  for (const Expression* entry : document.list(list, "a list of parameters")) {
    const auto parts = document.list(*entry, "a parameter as (name sort)", 2, 2);
    const std::string_view name = document.symbol(*parts[0], "the name of a parameter");
    if (!names.insert(name).second) document.fail(*entry, "two parameters are named ", quote(name));
    parameters.push_back({name, spell(*parts[1], sort_aliases)});
  }
  return parameters;
}

Definition::Definition(const Document& document, const Expression& command,
                       const Replacements& sort_aliases)
    : place(&command) {
  constexpr std::string_view kWanted = "(define-fun name parameters sort body)";
  if (!command.starts_with("define-fun")) document.fail_wanting(command, kWanted);
  const auto parts = document.list(command, kWanted, 5, 5);
  signature = {document.symbol(*parts[1], "the name of a function"),
               read_parameters(document, *parts[2], sort_aliases), spell(*parts[3], sort_aliases)};
  body = parts[4];
}

}  // namespace tcsexam::sygus
