// aig-minimize: a circuit with the instance's function and as few AND gates as possible.
//
// The value counts the answer's gates as parsed, unused and repeated ones included. Equivalence is
// proved under a budget of work alone, so the verdict does not depend on the host or the threads.
#include "cec/circuit_instance.h"
#include "cec/describe.h"
#include "cec/engine.h"
#include "circuit/aiger.h"
#include "circuit/ports.h"
#include "circuit/read.h"

namespace tcsexam {
namespace {

constexpr size_t kMaxShownInputs = 4096;

class AigMinimize : public cec::CircuitInstance {
 public:
  explicit AigMinimize(const InstanceFiles& files)
      : circuit_(read_circuit(*files[0])),
        is_binary_aiger_(files[0]->bytes().starts_with("aig ") && !files[0]->was_tidied()) {}

  uint64_t check_circuit(const Text& text, const Control& control,
                         const cec::OutsideSolver& outside_solver) const override {
    const Aig answer = read_aiger(text, Latches::kRefuse).aig;
    require_equal_ports(circuit_, "the instance", answer, text.name());
    cec::Options options;
    options.outside_solver = outside_solver;
    const cec::Result result = cec::check_equivalence(circuit_, answer, options, control);
    if (result.status == cec::Status::kEquivalent) return answer.gates.size();
    const std::string reason = cec::describe(result, circuit_);
    if (result.status == cec::Status::kUndecided) throw Undecided(reason);
    const std::string inputs = cec::counterexample_text(result);
    reject(text.name(), ": ", reason, " from the instance's on the inputs ",
           inputs.substr(0, kMaxShownInputs), inputs.size() > kMaxShownInputs ? "..." : "",
           " (input 0 first)");
  }

  std::optional<std::string> for_solver() const override {
    return is_binary_aiger_ ? std::nullopt : std::optional(write_aiger(circuit_));
  }

 private:
  Aig circuit_;
  bool is_binary_aiger_;
};

const Registration<AigMinimize> registration("aig-minimize");

}  // namespace
}  // namespace tcsexam
