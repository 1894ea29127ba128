#include "sygus/query.h"

#include <algorithm>

namespace tcsexam::sygus {
namespace {

void choose_logics(const Problem& problem, Query& query) {
  constexpr std::string_view kKnown[] = {"LIA", "NIA", "BV", "SLIA", "LRA", "NRA", "ALIA", "ANIA"};
  query.logic = query.wider_logic = "ALL";
  if (!std::ranges::count(kKnown, problem.logic)) return;
  const bool has_arrays = problem.logic.starts_with('A');
  std::string theories = concat(has_arrays ? "A" : "", problem.declarations.empty() ? "" : "UF",
                                problem.logic.substr(has_arrays));
  query.logic = concat("QF_", theories);
  std::ranges::replace(theories, 'L', 'N');
  query.wider_logic = theories;
}

std::string declare_constant(std::string_view symbol, std::string_view sort) {
  return concat("(declare-const ", symbol, " ", sort, ")\n");
}

std::string define_function(std::string_view symbol, const Signature& signature,
                            std::string_view body) {
  std::string parameters;
  for (const Parameter& parameter : signature.parameters) {
    parameters += concat("(", Terms::parameter_symbol(parameter.name), " ", parameter.sort, ")");
  }
  return concat("(define-fun ", symbol, " (", parameters, ") ", signature.sort, " ", body, ")\n");
}

std::string call(std::string_view function, std::string_view arguments) {
  return arguments.empty() ? std::string(function) : concat("(", function, arguments, ")");
}

class QueryWriter {
 public:
  explicit QueryWriter(const Problem& problem) : problem_(problem), renamed_(problem.sort_aliases) {
    for (const Parameter& variable : problem.variables) {
      renamed_[variable.name] = private_symbol('v', variable.name);
    }
  }

  Query write(const Solution& solution) {
    write_declarations();
    write_definitions(solution);
    write_constraints();
    for (const InvariantConstraint& constraint : problem_.invariant_constraints) {
      write_invariant_goals(constraint);
    }
    return std::move(query_);
  }

 private:
  void write_declarations() {
    choose_logics(problem_, query_);
    for (const Expression* command : problem_.declarations) {
      query_.before += spell(*command, problem_.sort_aliases) + "\n";
    }
    for (const Parameter& variable : problem_.variables) {
      query_.after += declare_constant(renamed_[variable.name], variable.sort);
    }
    for (const auto& [definition, is_late] : problem_.macros) {
      std::string& script = is_late ? query_.after : query_.before;
      script += spell(*definition.place, is_late ? renamed_ : problem_.sort_aliases) + "\n";
    }
  }

  void write_definitions(const Solution& solution) {
    for (const Function& function : solution.functions()) {
      const std::string_view name = function.signature.name;
      const std::string symbol =
          function.target ? std::string(name) : Solution::helper_symbol(name);
      query_.definitions +=
          define_function(symbol, function.signature, function.terms.spell_out(function.root));
    }
    for (const Target& target : problem_.targets) {
      const std::string constant = private_symbol('c', target.signature.name);
      query_.stand_ins += declare_constant(constant, target.signature.sort);
      query_.stand_ins += define_function(target.signature.name, target.signature, constant);
    }
  }

  // Without any constraint there is still one goal, so that the definitions are read.
  void write_constraints() {
    if (problem_.constraints.empty() && !problem_.invariant_constraints.empty()) return;
    Goal& goal = query_.goals.emplace_back();
    for (const Parameter& variable : problem_.variables) {
      goal.variables.push_back({std::string(variable.name), renamed_[variable.name]});
    }
    for (const Expression* constraint : problem_.constraints) {
      const std::string label = concat("constraint ", goal.claims.size() + 1);
      goal.claims.push_back({label, spell(*constraint, renamed_)});
    }
  }

  // Declares a constant for each parameter of the invariant, and returns them as arguments.
  std::string declare_state(const Signature& invariant, std::string_view mark,
                            std::vector<Labelled>& variables) {
    std::string arguments;
    for (const Parameter& parameter : invariant.parameters) {
      const std::string symbol = private_symbol('s', to_text(num_state_constants_++));
      query_.after += declare_constant(symbol, parameter.sort);
      variables.push_back({concat(parameter.name, mark), symbol});
      arguments += " " + symbol;
    }
    return arguments;
  }

  void write_invariant_goals(const InvariantConstraint& constraint) {
    const Signature& invariant = constraint.invariant->signature;
    std::vector<Labelled> one_state;
    const std::string now = declare_state(invariant, "", one_state);
    std::vector<Labelled> two_states = one_state;
    const std::string next = declare_state(invariant, "!", two_states);
    const auto add_goal = [&](const std::vector<Labelled>& variables, const std::string& label,
                              const std::string& premise, const std::string& conclusion) {
      query_.goals.push_back({variables, {{label, concat("(=> ", premise, " ", conclusion, ")")}}});
    };
    const std::string holds = call(invariant.name, now);
    add_goal(one_state, concat(constraint.pre, " => ", invariant.name), call(constraint.pre, now),
             holds);
    add_goal(two_states,
             concat(invariant.name, " and ", constraint.trans, " => ", invariant.name, "!"),
             concat("(and ", holds, " ", call(constraint.trans, now + next), ")"),
             call(invariant.name, next));
    add_goal(one_state, concat(invariant.name, " => ", constraint.post), holds,
             call(constraint.post, now));
  }

  const Problem& problem_;
  Replacements renamed_;  // A variable may have the name of a theory's function.
  size_t num_state_constants_ = 0;
  Query query_;
};

}  // namespace

Query make_query(const Problem& problem, const Solution& solution) {
  return QueryWriter(problem).write(solution);
}

}  // namespace tcsexam::sygus
