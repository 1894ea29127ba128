// A synthesis problem, read from SyGuS-IF version 2 or its forerunner. Terms are not sort-checked.
#pragma once

#include <optional>
#include <unordered_set>

#include "sygus/grammar.h"

namespace tcsexam::sygus {

struct Target {
  Signature signature;
  std::optional<Grammar> grammar;
};

struct Macro {
  Definition definition;
  // Whether it mentions a target or a declared variable, so that no answer may call it.
  bool is_late;
};

// (inv-constraint invariant pre trans post)
struct InvariantConstraint {
  const Target* invariant;
  std::string_view pre, trans, post;
};

class Problem {
 public:
  // Throws Rejection.
  explicit Problem(const Text& source);
  Problem(const Problem&) = delete;

  const Target* find_target(std::string_view name) const;

  const Text text;
  const Document document;
  std::string_view logic;
  Replacements sort_aliases;
  std::vector<const Expression*> declarations;  // Of sorts and uninterpreted functions.
  std::vector<Macro> macros;
  std::unordered_set<std::string_view> function_names;  // Of macros and uninterpreted functions.
  std::vector<Target> targets;
  std::vector<Parameter> variables;
  std::vector<const Expression*> constraints;
  std::vector<InvariantConstraint> invariant_constraints;

 private:
  void read_command(const Expression& command);
  void read_sort_alias(const Expression& command);
  void read_variable(const Expression& command, bool primed);
  void read_target(const Expression& command, bool is_invariant);
  void add_function_name(const Expression& place, std::string_view name);
  void read_invariant_constraint(const Expression& command);
  void mark_late_macros();

  bool has_check_synth_ = false;
  std::deque<std::string> primed_names_;
  std::unordered_map<std::string_view, std::string> variable_sorts_;
};

}  // namespace tcsexam::sygus
