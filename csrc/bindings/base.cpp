// Text, Control and Cancellation.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/cpu.h"
#include "base/text.h"
#include "bindings/binding.h"
#include "bindings/control.h"

namespace tcsexam {
namespace {

void check_signals() {
  const py::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

// One release of the GIL for all steps: where threads compete, each costs more than a system call.
Text read_path(const std::string& path, size_t max_bytes) {
  if (path.find('\0') != path.npos) throw py::value_error("embedded null byte");
  struct OpenFile {
    int descriptor;
    ~OpenFile() { close(descriptor); }
  };
  int descriptor;
  while ((descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC)) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category());
    check_signals();  // Opening a named pipe waits for its writer.
  }
  const OpenFile file{descriptor};
  return Text::read(path, file.descriptor, max_bytes);
}

const Binding binding([](py::module_& module) {
  py::class_<Text>(module, "Text", py::buffer_protocol())
      .def(py::init<std::string, std::string_view>())
      .def_static("read", &Text::read, WithoutGil())
      .def_static("read_path", &read_path, WithoutGil())
      .def_property_readonly("name", [](const Text& text) { return to_python(text.name()); })
      .def("__len__", [](const Text& text) { return text.bytes().size(); })
      .def("head",
           [](const Text& text, size_t count) { return py::bytes(text.bytes().substr(0, count)); })
      .def_buffer([](const Text& text) {
        const std::string_view bytes = text.bytes();
        return py::buffer_info(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
      });

  py::class_<Cancellation, std::shared_ptr<Cancellation>>(
      module, "Cancellation", "Stops the calls that were given it, from any thread.")
      .def(py::init<>())
      .def("cancel", &Cancellation::cancel)
      .def_property_readonly("cancelled", &Cancellation::cancelled);

  py::class_<Control>(module, "Control")
      .def(py::init(&make_control), py::arg("budget") = 1.0, py::arg("threads") = 1,
           py::arg("timeout_s") = py::none(), py::arg("cancel") = py::none())
      .def_property_readonly("budget", &Control::budget)
      .def_property_readonly("threads", &Control::threads)
      .def("poll", &Control::poll);

  module.def("use_avx2", &use_avx2);
});

}  // namespace

std::unique_ptr<Control> make_control(double budget, unsigned threads,
                                      std::optional<double> timeout_s,
                                      std::shared_ptr<Cancellation> cancel) {
  if (threads == 0 || !(budget >= 0)) throw py::value_error("no threads or a negative budget");
  return std::make_unique<Control>(
      ControlOptions{budget, threads, timeout_s, std::move(cancel), check_signals});
}

}  // namespace tcsexam
