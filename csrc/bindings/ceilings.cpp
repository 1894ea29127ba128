// The bare loops that `bench` compares graders with.
#include "ceilings/ceilings.h"

#include "bindings/binding.h"

namespace tcsexam {
namespace {

const Binding binding([](py::module_& module) {
  module.def("count_lines", &count_lines, WithoutGil());
  module.def("sum_integers", &sum_integers, WithoutGil());
  module.def("evaluate_gates", &evaluate_gates, WithoutGil());
});

}  // namespace
}  // namespace tcsexam
