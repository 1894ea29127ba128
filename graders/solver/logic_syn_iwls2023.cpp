// Logic synthesis: a binary AIGER circuit must equal a truth table on every minterm. The value is
// the number of gates in the file, unused and repeated ones included.
#include <algorithm>
#include <string>

#include "base/scanner.h"
#include "circuit/aiger.h"
#include "circuit/truth_table.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

constexpr uint32_t kMaxInputs = 20;
constexpr size_t kMaxOutputs = 10'000;
constexpr uint32_t kMaxGates = 2'000'000;

// Symbols and comments are not read, but they must be ASCII.
void require_ascii_rest(const Scanner& in) {
  const std::string_view rest = in.rest();
  const auto stray = std::ranges::find_if(rest, [](unsigned char byte) { return byte >= 0x80; });
  if (stray == rest.end()) return;
  reject(in.text().name(), ", byte ", &*stray - in.text().bytes().data(), ": found ",
         quote({&*stray, 1}), " after the last gate, where only ASCII text may follow");
}

std::string input_values(uint64_t minterm, uint32_t num_inputs) {
  std::string values;
  for (uint32_t input = 0; input < num_inputs; ++input) values += minterm >> input & 1 ? '1' : '0';
  return values;
}

class LogicSynthesis final : public Instance {
 public:
  explicit LogicSynthesis(const InstanceFiles& files)
      : table_(read_truth_table(*files[0], kMaxInputs, kMaxOutputs)) {}

  Outcome check(const Answer& answer, const Control& control) const override {
    const Aig aig = read_answer(answer.text);
    if (const std::optional<Mismatch> wrong = first_mismatch(aig, table_, control)) {
      reject(answer.text.name(), ": output ", wrong->output, " is ", int{!wrong->wanted},
             " at minterm ", wrong->minterm, " (inputs ",
             input_values(wrong->minterm, table_.num_inputs),
             ", input 0 first), where the table has ", int{wrong->wanted});
    }
    return aig.gates.size();
  }

 private:
  Aig read_answer(const Text& text) const {
    Scanner in(text, Layout::kLines);
    const char* start = in.position();
    const AigerHeader header = read_aiger_header(in, Latches::kRefuse, kMaxGates);
    if (!header.is_binary) {
      in.fail_at(start, "found ASCII AIGER ('aag'), but this task wants binary AIGER ('aig')");
    }
    if (header.num_inputs != table_.num_inputs || header.num_outputs != table_.num_outputs) {
      in.fail_at(start, "found I = ", header.num_inputs, " and O = ", header.num_outputs,
                 ", but the table has I = ", table_.num_inputs, " and O = ", table_.num_outputs);
    }
    Aig aig = read_binary_aiger_body(in, header);
    require_ascii_rest(in);
    return aig;
  }

  TruthTable table_;
};

const Registration<LogicSynthesis> registration("logic-syn-iwls2023");

}  // namespace
}  // namespace tcsexam
