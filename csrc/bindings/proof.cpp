// The checker of equivalence certificates.
#include <utility>

#include "bindings/binding.h"
#include "proof/lrat.h"

namespace tcsexam {
namespace {

using namespace py::literals;

// `read(count)` returns at most `count` further bytes of the proof.
uint64_t check_proof(const Aig& a, const Aig& b, std::string name, const py::function& read,
                     const Control& control, size_t max_live_bytes, bool has_parts) {
  const auto source = [&](std::span<char> buffer) {
    const py::gil_scoped_acquire gil;
    const py::bytes chunk = read(buffer.size());
    return std::string_view(chunk).copy(buffer.data(), buffer.size());
  };
  const py::gil_scoped_release released;
  ProofReader reader(std::move(name), source, control);
  MiterFormula formula = miter_formula(a, b, max_live_bytes);
  std::optional<proof::PartsChecker> parts;
  if (has_parts) parts.emplace(a, b, control);
  return check_refutation(std::move(formula), reader, parts ? &*parts : nullptr, control);
}

const Binding binding([](py::module_& module) {
  module.def("check_proof", &check_proof, "a"_a, "b"_a, "name"_a, "read"_a, "control"_a,
             "max_live_bytes"_a = ClauseStore::kMaxLiveBytes, "has_parts"_a = false);
});

}  // namespace
}  // namespace tcsexam
