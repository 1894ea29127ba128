#include "cec/describe.h"

#include "base/error.h"

namespace tcsexam::cec {
namespace {

constexpr size_t kMaxListedOutputs = 8;

std::string output_text(uint32_t output, const Aig& a) {
  const bool is_named = !a.output_names.empty() && !a.output_names[output].empty();
  return is_named ? concat(output, " (", quote(a.output_names[output]), ")") : concat(output);
}

std::string open_outputs_text(const Result& result, const Aig& a) {
  const std::vector<uint32_t>& open = result.open_outputs;
  std::string text = concat(open.size(), " of ", a.outputs.size(), " outputs still open");
  for (size_t place = 0; place < std::min(open.size(), kMaxListedOutputs); ++place) {
    text += concat(place == 0 ? ": " : ", ", output_text(open[place], a));
  }
  return open.size() > kMaxListedOutputs ? text + ", ..." : text;
}

}  // namespace

std::string counterexample_text(const Result& result) {
  std::string text;
  for (const bool value : result.counterexample) text += value ? '1' : '0';
  return text;
}

std::string describe(const Result& result, const Aig& a) {
  switch (result.status) {
    case Status::kEquivalent:
      return "every output is proved equal";
    case Status::kDifferent:
      return concat("output ", output_text(result.output, a), " differs");
    case Status::kUndecided:
      break;
  }
  return concat(result.reason, ", with ", open_outputs_text(result, a));
}

}  // namespace tcsexam::cec
