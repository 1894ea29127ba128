// The checker of equivalence certificates.
#include <utility>

#include "bindings/binding.h"
#include "circuit/ports.h"
#include "proof/lrat.h"

namespace tcsexam {
namespace {

Aig matched(const Aig& a, std::string_view a_file, const Aig& b, std::string_view b_file,
            bool by_name) {
  return match_ports(a, a_file, b, b_file, by_name ? PortMatch::kName : PortMatch::kPosition);
}

// `read(count)` returns at most `count` further bytes of the proof.
uint64_t check_proof(const Aig& a, const Aig& b, std::string name, const py::function& read,
                     const Control& control) {
  const auto source = [&](std::span<char> buffer) {
    const py::gil_scoped_acquire gil;
    const py::bytes chunk = read(buffer.size());
    return std::string_view(chunk).copy(buffer.data(), buffer.size());
  };
  const py::gil_scoped_release released;
  ProofReader proof(std::move(name), source, control);
  return check_refutation(miter_formula(a, b), proof, control);
}

const Binding binding([](py::module_& module) {
  module.def("match_ports", &matched, WithoutGil());
  module.def("check_proof", &check_proof);
});

}  // namespace
}  // namespace tcsexam
