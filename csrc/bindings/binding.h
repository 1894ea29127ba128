// Each file here binds one engine and enrols itself in the module `_native`:
//
//   const Binding binding([](py::module_& module) { module.def(...); });
//
// Bindings convert and forward, and release the GIL around the work.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <string_view>

namespace tcsexam {

namespace py = pybind11;

using WithoutGil = py::call_guard<py::gil_scoped_release>;

struct Binding {
  explicit Binding(void (*bind)(py::module_&));
};

// A message as a Python string, whatever bytes it holds.
py::str to_python(std::string_view message);

}  // namespace tcsexam
