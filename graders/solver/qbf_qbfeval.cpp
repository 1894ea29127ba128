// Quantified Boolean formulas. The value is 1 when the solver's verdict comes with a proof of it.
#include "grading/grader.h"
#include "qbf/check_proof.h"
#include "qbf/status.h"

namespace tcsexam {
namespace {

using qbf::Status;

class QuantifiedFormula final : public Instance {
 public:
  explicit QuantifiedFormula(const InstanceFiles& files) : formula_(*files[0]) {}

  Outcome check(const Answer& answer, const Control& control) const override {
    const std::string& name = answer.text.name();
    const bool has_attachment = !answer.attachments.empty();
    // A lone file is the trace, which may leave its verdict to its result line or its last step.
    const bool is_trace = !has_attachment && answer.allow_customary;
    const Status status = qbf::read_status(answer.text);
    if (status == Status::kUnknown) return Outcome::unsolved(0, name + ": the status is UNKNOWN");
    if (status == Status::kMissing && !is_trace) {
      return Outcome::unsolved(0, name + ": there is no line `s TRUE` or `s FALSE`");
    }
    if (!has_attachment && !is_trace) reject(name, ": the verdict comes without a proof");

    const Text& proof = has_attachment ? *answer.attachments[0] : answer.text;
    qbf::Trace trace(proof, control);
    if (status != Status::kMissing && (status == Status::kTrue) != trace.verdict()) {
      reject(name, ": the status is ", qbf::truth_name(status == Status::kTrue),
             ", but the proof is for ", qbf::truth_name(trace.verdict()));
    }
    qbf::check_proof(formula_, trace, control);
    return 1;
  }

  std::string_view remark() const override {
    return formula_.outgrows_header()
               ? "the instance has more variables or clauses than its header says"
               : "";
  }

 private:
  qbf::Formula formula_;
};

const Registration<QuantifiedFormula> registration("qbf-qbfeval");

}  // namespace
}  // namespace tcsexam
