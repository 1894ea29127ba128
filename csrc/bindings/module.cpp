// The module `_native`: its exceptions, and then every enrolled binding.
#include <cerrno>
#include <system_error>
#include <vector>

#include "base/error.h"
#include "bindings/binding.h"

namespace tcsexam {
namespace {

std::vector<void (*)(py::module_&)>& bindings() {
  static std::vector<void (*)(py::module_&)> enrolled;
  return enrolled;
}

template <typename Error>
void bind_exception(py::module_& module, const char* name) {
  static const py::handle type = py::exception<Error>(module, name).release();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      py::set_error(type, to_python(error.what()));
    }
  });
}

void translate_system_error(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::system_error& error) {
    errno = error.code().value();
    PyErr_SetFromErrno(PyExc_OSError);
  }
}

}  // namespace

Binding::Binding(void (*bind)(py::module_&)) {
  bindings().push_back(bind);
}

py::str to_python(std::string_view message) {
  PyObject* text = PyUnicode_DecodeUTF8(message.data(), message.size(), "backslashreplace");
  if (text == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(text);
}

}  // namespace tcsexam

PYBIND11_MODULE(_native, module) {
  using namespace tcsexam;
  bind_exception<Rejection>(module, "Rejection");
  bind_exception<Undecided>(module, "Undecided");
  bind_exception<Cancelled>(module, "Cancelled");
  py::register_local_exception_translator(translate_system_error);
  for (const auto bind : bindings()) bind(module);
}
