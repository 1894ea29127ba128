// Lets a program exit while one of its daemon threads is in a native call.
//
// Before 3.14, Python ends a thread that asks for the GIL during shutdown by unwinding its stack.
// That starts in the destructor that takes the GIL back, so C++ would abort the whole process.
// Such a thread sleeps instead until the process is gone, as it does in later versions.
#include <sys/syscall.h>
#include <unistd.h>

#include <exception>

#include "bindings/binding.h"

namespace tcsexam {
namespace {

std::terminate_handler previous_handler = nullptr;

bool is_finalizing() {
#if PY_VERSION_HEX >= 0x030D0000
  return Py_IsFinalizing();
#else
  return _Py_IsFinalizing();
#endif
}

void sleep_or_terminate() {
  // The unwinding of a thread is no exception of C++.
  if (is_finalizing() && !std::current_exception() && syscall(SYS_gettid) != getpid()) {
    while (true) pause();
  }
  previous_handler();
}

const Binding binding([](py::module_&) {
  if (previous_handler == nullptr) previous_handler = std::set_terminate(sleep_or_terminate);
});

}  // namespace
}  // namespace tcsexam
