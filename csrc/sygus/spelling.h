// Writes expressions and sorts as SMT-LIB 2.6 wants them.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "sygus/document.h"

namespace tcsexam::sygus {

// Symbols, and the text to write in their place.
using Replacements = std::unordered_map<std::string_view, std::string>;

// Also modernises version 1 of SyGuS: `(BitVec 8)`, and the sort within a binding of `let`.
std::string spell(const Expression& expression, const Replacements& replacements = {});

struct Parameter {
  std::string_view name;
  std::string sort;
};

// Sorts are spelt with their aliases replaced, so equal sorts are equal strings.
struct Signature {
  std::string_view name;
  std::vector<Parameter> parameters;
  std::string sort;
};

// Reads a list of `(name sort)` whose names differ.
std::vector<Parameter> read_parameters(const Document& document, const Expression& list,
                                       const Replacements& sort_aliases);

// The parts of `(define-fun name parameters sort body)`.
struct Definition {
  Definition(const Document& document, const Expression& command, const Replacements& sort_aliases);
  Definition(Signature signature, const Expression& body)
      : signature(std::move(signature)), place(&body), body(&body) {}

  Signature signature;
  const Expression* place;
  const Expression* body;
};

}  // namespace tcsexam::sygus
