// The definitions of an answer, once their signatures and their grammars have been checked.
#pragma once

#include "sygus/problem.h"

namespace tcsexam::sygus {

struct Function {
  Function(const Document& document, Definition definition, TermOptions options)
      : signature(std::move(definition.signature)),
        terms(document, signature.parameters, options),
        root(terms.read(*definition.body)) {}

  Signature signature;
  Terms terms;
  uint32_t root;
  const Target* target = nullptr;  // None for a helper that the answer adds.
};

class Solution {
 public:
  // Throws Rejection or Undecided. The document must outlive the solution.
  Solution(const Problem& problem, const Document& document, std::vector<Definition> definitions,
           const Control& control);
  Solution(const Solution&) = delete;

  // In the answer's order. Each may call those before it.
  const std::deque<Function>& functions() const { return functions_; }

  // A helper goes by a private symbol, so that it can stand in for nothing that the grammar or the
  // constraints name.
  static std::string helper_symbol(std::string_view name) { return private_symbol('h', name); }

 private:
  Replacements helpers_;
  std::deque<Function> functions_;
};

}  // namespace tcsexam::sygus
