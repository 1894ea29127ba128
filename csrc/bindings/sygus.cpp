// Synthesis problems, whose queries Python passes to a prover.
#include "bindings/binding.h"
#include "sygus/query.h"

namespace tcsexam {
namespace {

using namespace py::literals;

py::list pairs_to_python(const std::vector<sygus::Labelled>& pairs) {
  py::list list;
  for (const auto& [label, term] : pairs) {
    list.append(py::make_tuple(to_python(label), to_python(term)));
  }
  return list;
}

py::dict query_to_python(const sygus::Query& query) {
  py::list goals;
  for (const sygus::Goal& goal : query.goals) {
    goals.append(py::make_tuple(pairs_to_python(goal.variables), pairs_to_python(goal.claims)));
  }
  return py::dict("logics"_a = py::make_tuple(query.logic, query.wider_logic),
                  "before"_a = to_python(query.before),
                  "definitions"_a = to_python(query.definitions),
                  "after"_a = to_python(query.after), "stand_ins"_a = to_python(query.stand_ins),
                  "goals"_a = goals);
}

py::object examine_synthesis(const Instance& instance, const Text& answer, const Control& control) {
  const auto result = [&] {
    const py::gil_scoped_release released;
    return dynamic_cast<const sygus::SynthesisInstance&>(instance).examine(answer, control);
  }();
  if (const auto* query = std::get_if<sygus::Query>(&result)) return query_to_python(*query);
  const Outcome& outcome = std::get<Outcome>(result);
  return py::make_tuple(outcome.solved, to_python(outcome.reason));
}

const Binding binding([](py::module_& module) {
  module.def("examine_synthesis", &examine_synthesis);
});

}  // namespace
}  // namespace tcsexam
