// The registered graders of solver answers.
#include "bindings/binding.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

py::object number_to_python(const std::variant<Int128, double>& value) {
  if (const double* real = std::get_if<double>(&value)) return py::float_(*real);
  const Int128 whole = std::get<Int128>(value);
  const auto narrow = static_cast<int64_t>(whole);
  return narrow == whole ? py::int_(narrow) : py::int_(py::str(to_text(whole)));
}

py::tuple check(const Instance& instance, const std::vector<const Text*>& files,
                std::map<std::string, std::string> params, bool allow_customary,
                const Control& control) {
  const Answer answer{
      *files.at(0), {files.begin() + 1, files.end()}, std::move(params), allow_customary};
  const Outcome outcome = [&] {
    const py::gil_scoped_release released;
    return instance.check(answer, control);
  }();
  return py::make_tuple(outcome.solved, number_to_python(outcome.value), to_python(outcome.reason));
}

std::optional<py::bytes> for_solver(const Instance& instance) {
  const std::optional<std::string> content = instance.for_solver();
  return content ? std::optional(py::bytes(*content)) : std::nullopt;
}

const Binding binding([](py::module_& module) {
  py::class_<Instance>(module, "Instance").def("check", &check).def("for_solver", &for_solver);
  module.def("has_grader", [](const std::string& name) { return loaders().contains(name); });
  module.def(
      "load",
      [](const std::string& name, const InstanceFiles& files) { return loaders().at(name)(files); },
      WithoutGil());
});

}  // namespace
}  // namespace tcsexam
