// The registered graders of solver answers.
#include "bindings/binding.h"
#include "bindings/control.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

py::object number_to_python(const std::variant<Int128, double>& value) {
  if (const double* real = std::get_if<double>(&value)) return py::float_(*real);
  const Int128 whole = std::get<Int128>(value);
  const auto narrow = static_cast<int64_t>(whole);
  return narrow == whole ? py::int_(narrow) : py::int_(py::str(to_text(whole)));
}

// A rejection comes back as its message: raising it would take many times as long as a small check.
py::object outcome_of(const Instance& instance, const Answer& answer, const Control& control) {
  const auto result = [&]() -> std::variant<Outcome, std::string> {
    const py::gil_scoped_release released;
    try {
      return instance.check(answer, control).remark(instance.remark());
    } catch (const Rejection& error) {
      return std::string(error.what());
    }
  }();
  const Outcome* outcome = std::get_if<Outcome>(&result);
  if (outcome == nullptr) return to_python(std::get<std::string>(result));
  return py::make_tuple(outcome->solved, number_to_python(outcome->value),
                        to_python(outcome->reason));
}

py::object check(const Instance& instance, const std::vector<const Text*>& files,
                 std::map<std::string, std::string> params, bool allow_customary,
                 const Control& control) {
  const Answer answer{
      *files.at(0), {files.begin() + 1, files.end()}, std::move(params), allow_customary};
  return outcome_of(instance, answer, control);
}

py::object check_content(const Instance& instance, std::string_view content, double budget,
                         unsigned threads, std::optional<std::shared_ptr<Cancellation>> cancel) {
  const Text text("answer", content);
  const auto control = make_control(budget, threads, std::nullopt, cancel.value_or(nullptr));
  return outcome_of(instance, {text, {}, {}, true}, *control);
}

std::optional<py::bytes> for_solver(const Instance& instance) {
  const std::optional<std::string> content = instance.for_solver();
  return content ? std::optional(py::bytes(*content)) : std::nullopt;
}

const Binding binding([](py::module_& module) {
  py::class_<Instance>(module, "Instance")
      .def("check", &check)
      .def("check_content", &check_content)
      .def("for_solver", &for_solver);
  module.def("has_grader", [](const std::string& name) { return loaders().contains(name); });
  module.def(
      "load",
      [](const std::string& name, const InstanceFiles& files) { return loaders().at(name)(files); },
      WithoutGil());
});

}  // namespace
}  // namespace tcsexam
