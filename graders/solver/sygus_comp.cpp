// Syntax-guided synthesis. The value is 1 when the definitions have the right signatures, derive
// from their grammars, and meet the constraints. Examples are evaluated here; anything else goes to
// the prover in tcsexam_fast/_verify/answers/graders/sygus_comp.py.
#include <algorithm>

#include "sygus/examples.h"
#include "sygus/query.h"

namespace tcsexam {
namespace {

using sygus::Definition;
using sygus::Document;
using sygus::Expression;

bool gives_up(const Expression& root) {
  if (root.extent != 2) return root.extent == 1;
  std::string word(root.first()->text);
  for (char& letter : word) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return word == "fail" || word == "unknown" || word == "infeasible";
}

class Synthesis final : public sygus::SynthesisInstance {
 public:
  explicit Synthesis(const InstanceFiles& files) : problem_(*files[0]), examples_(problem_) {}

  Outcome check(const Answer& answer, const Control& control) const override {
    const auto result = examine(answer.text, control);
    if (const Outcome* outcome = std::get_if<Outcome>(&result)) return *outcome;
    throw Undecided("the constraints need a prover");
  }

  std::variant<Outcome, sygus::Query> examine(const Text& answer,
                                              const Control& control) const override {
    const Document document(answer);
    if (gives_up(document.root())) {
      return Outcome::unsolved(0, answer.name() + ": the solver gives no solution");
    }
    const sygus::Solution solution(problem_, document, read_definitions(document), control);
    const std::optional<std::vector<bool>> holds = examples_.evaluate(solution, control);
    if (!holds) return sygus::make_query(problem_, solution);
    const size_t failed = std::find(holds->begin(), holds->end(), false) - holds->begin();
    if (failed < holds->size()) {
      reject(answer.name(), ": constraint ", failed + 1,
             " is false: ", quote(sygus::spell(*problem_.constraints[failed])));
    }
    return Outcome(1);
  }

 private:
  // The definitions are bare or in one list. For a lone target, its body will do.
  std::vector<Definition> read_definitions(const Document& document) const {
    std::vector<const Expression*> commands = document.root().elements();
    if (const Expression& only = *commands.front(); commands.size() == 1) {
      if (only.extent > 1 && only.first()->starts_with("define-fun")) {
        commands = only.elements();
      } else if (problem_.targets.size() == 1 && !only.starts_with("define-fun")) {
        return {Definition(problem_.targets.front().signature, only)};
      }
    }
    std::vector<Definition> definitions;
    for (const Expression* command : commands) {
      definitions.emplace_back(document, *command, problem_.sort_aliases);
    }
    return definitions;
  }

  sygus::Problem problem_;
  sygus::Examples examples_;
};

const Registration<Synthesis> registration("sygus-comp");

}  // namespace
}  // namespace tcsexam
