// The grammar of a function to synthesise, and whether a term derives from it.
//
// The grammar is run as a tree automaton. Its states are the nonterminals and the parts of the
// productions, and each part of the term gets the set of states that it matches, from the bottom
// up. Equal steps are made once, so the time is near linear, even for ambiguous grammars.
#pragma once

#include "base/control.h"
#include "base/name_table.h"
#include "sygus/terms.h"

namespace tcsexam::sygus {

class Grammar {
 public:
  // `rules` is a list of `(nonterminal sort (production ...))`, the start symbol first.
  Grammar(const Document& document, const Expression& rules,
          const std::vector<Parameter>& parameters, const Replacements& sort_aliases);

  // Nothing if `root` derives from the start symbol, and else a part of it that is to blame. The
  // terms' parameters stand for the grammar's by position. Throws Undecided.
  std::optional<uint32_t> find_underivable(const Terms& terms, uint32_t root,
                                           const Control& control) const;

 private:
  class Run;

  void add_patterns(const Terms& patterns, const std::vector<Parameter>& parameters);

  struct State {
    std::vector<uint32_t> arguments;
    std::vector<uint32_t> implied;  // States that match whatever this one does.
  };

  // The parameters, the nonterminals, and then the parts of productions.
  std::vector<State> states_;
  uint32_t start_;
  NameTable heads_;  // Functions, literals, and the sorts that (Constant S) names.
  std::vector<std::vector<uint32_t>> states_by_head_;
};

}  // namespace tcsexam::sygus
