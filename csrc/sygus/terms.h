// Terms with their names resolved and every `let` turned into sharing.
//
// The bindings of one `let` are made at once, as in SMT-LIB. A bound term is stored once however
// often it is used, so nothing grows exponentially, and is kept if it is not used at all, so that
// it must still be well-formed. Arguments come before their application: one loop visits terms from
// the bottom up. The grammar, the evaluator and the prover all get their term from here.
#pragma once

#include <span>
#include <unordered_map>

#include "sygus/spelling.h"

namespace tcsexam::sygus {

enum class TermKind : uint8_t {
  kParameter,  // Parameter i is term i.
  kLiteral,    // Never negative: -3 becomes (- 3).
  kFunction,   // With or without arguments. An indexed name, such as (_ extract 7 0), is one name.
  kAnyConstant,  // (Constant S) in a grammar. The name is S.
  kAnyVariable,  // (Variable S) or (InputVariable S), likewise.
};

struct Term {
  TermKind kind;
  std::string_view name;
  const Expression* place;
  uint32_t first_argument = 0;
  uint32_t num_arguments = 0;
  Token token = Token::kSymbol;  // Of a literal.
};

struct TermOptions {
  const Replacements* sort_aliases;
  // Functions that the terms know by another name.
  const Replacements* functions = nullptr;
  bool is_grammar = false;
};

class Terms {
 public:
  // Of two parameters with one name, the later hides the earlier.
  Terms(const Document& document, const std::vector<Parameter>& parameters, TermOptions options);
  Terms(const Terms&) = delete;

  // Adds a term and its parts, and returns its index. Throws Rejection.
  uint32_t read(const Expression& expression);

  uint32_t size() const { return terms_.size(); }
  const Term& operator[](uint32_t index) const { return terms_[index]; }
  std::span<const uint32_t> arguments(const Term& term) const {
    return std::span(arguments_).subspan(term.first_argument, term.num_arguments);
  }

  // SMT-LIB for one of the terms, as a chain of `let`s. Parameter x is parameter_symbol(x).
  std::string spell_out(uint32_t root) const;
  static std::string parameter_symbol(std::string_view name) { return private_symbol('p', name); }

 private:
  enum class Stage : uint8_t { kRead, kApply, kBind, kUnbind };
  struct Task {
    Stage stage;
    const Expression* expression;
  };

  void read_atom(const Expression& atom);
  void read_list(const Expression& list);
  void read_indexed(const Expression& list);
  void read_let(const Expression& let);
  void apply(const Expression& list);
  void bind(const Expression& bindings);
  void push(Term term, uint32_t num_arguments = 0);
  const uint32_t* find_bound(std::string_view name) const;
  std::string_view function_name(const Expression& name);
  std::string_view keep(std::string text) { return names_.emplace_back(std::move(text)); }

  const Document& document_;
  TermOptions options_;
  std::vector<Term> terms_;
  std::vector<uint32_t> arguments_;
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, std::vector<uint32_t>> bound_;
  std::vector<Task> tasks_;
  std::vector<uint32_t> results_;
};

}  // namespace tcsexam::sygus
