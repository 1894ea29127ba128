// Circuits as parsed, and their simulation.
#include <utility>

#include "bindings/binding.h"
#include "circuit/aiger.h"
#include "circuit/evaluate.h"
#include "circuit/exhaustive.h"
#include "circuit/ports.h"
#include "circuit/read.h"

namespace tcsexam {
namespace {

py::list gates_of(const Aig& aig) {
  py::list gates;
  for (const Gate& gate : aig.gates) gates.append(py::make_tuple(gate.left, gate.right));
  return gates;
}

py::list names_to_python(const std::vector<std::string>& names) {
  py::list converted;
  for (const std::string& name : names) converted.append(to_python(name));
  return converted;
}

std::optional<std::pair<size_t, std::vector<bool>>> search_all_inputs(const Aig& aig,
                                                                      const Control& control) {
  const ExhaustivePlan plan(aig, InputOrder::kCheapest);
  const std::optional<TrueOutput> found = find_true_output(plan, 0, plan.num_blocks(), control);
  if (!found) return std::nullopt;
  return std::pair(found->output, found->inputs);
}

AlignedPair read_pair(const Text& text_a, const Text& text_b, const std::string& match) {
  CircuitFile a = read_circuit_file(text_a);
  return match_ports(std::move(a), read_circuit_file(text_b),
                     match == "name"       ? PortMatch::kName
                     : match == "position" ? PortMatch::kPosition
                                           : PortMatch::kAuto);
}

const Binding binding([](py::module_& module) {
  py::class_<Aig>(module, "Circuit")
      .def_static("read", &read_circuit, WithoutGil())
      .def_readonly("num_inputs", &Aig::num_inputs)
      .def_readonly("outputs", &Aig::outputs)
      .def_property_readonly("gates", &gates_of)
      .def_property_readonly("input_names",
                             [](const Aig& aig) { return names_to_python(aig.input_names); })
      .def_property_readonly("output_names",
                             [](const Aig& aig) { return names_to_python(aig.output_names); })
      .def("to_aiger", [](const Aig& aig) { return py::bytes(write_aiger(aig)); })
      .def("evaluate", &evaluate, WithoutGil())
      .def("find_true_output", &search_all_inputs, WithoutGil());
  py::class_<AlignedPair>(module, "AlignedPair")
      .def_readonly("a", &AlignedPair::a)
      .def_readonly("b", &AlignedPair::b)
      .def_readonly("is_by_name", &AlignedPair::is_by_name)
      .def_readonly("is_reordered", &AlignedPair::is_reordered)
      .def_property_readonly("summary",
                             [](const AlignedPair& pair) { return to_python(pair.summary); });
  module.def("read_pair", &read_pair, WithoutGil());
});

}  // namespace
}  // namespace tcsexam
