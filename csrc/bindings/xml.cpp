// Lends the engine the Expat that Python ships. `pyexpat` publishes Expat's own C functions in a
// capsule, for `xml.etree`; called through it, they touch no Python object and need no lock.
#include <atomic>
#include <cstring>
#include <stdexcept>

#include "bindings/binding.h"
#include "xml/expat.h"

namespace tcsexam::xml {
namespace {

constexpr char kCapsuleName[] = "pyexpat.expat_CAPI";
constexpr char kMagic[] = "pyexpat.expat_CAPI 1.1";

// The layout of PyExpat_CAPI, which only ever grows at its end. Python's header for it cannot be
// included without Expat's, which is often not installed.
struct Capsule {
  using Unused = void (*)();

  const char* magic;
  int size;
  int version[3];
  decltype(Expat::error_text) error_text;
  decltype(Expat::error_code) error_code;
  Unused column;
  decltype(Expat::line) line;
  decltype(Expat::parse) parse;
  decltype(Expat::create) create;
  decltype(Expat::destroy) destroy;
  decltype(Expat::set_text_handler) set_text_handler;
  Unused set_comment_handler;
  Unused set_default_handler;
  decltype(Expat::set_element_handlers) set_element_handlers;
  Unused set_namespace_handlers;
  Unused set_instruction_handler;
  Unused set_encoding_handler;
  decltype(Expat::set_user_data) set_user_data;
};

Expat borrow_from_python() {
  const auto* from = static_cast<const Capsule*>(PyCapsule_Import(kCapsuleName, 0));
  if (from == nullptr) throw py::error_already_set();
  if (std::strcmp(from->magic, kMagic) != 0 || from->size < static_cast<int>(sizeof(Capsule))) {
    throw std::runtime_error("this Python's pyexpat has an unknown C interface");
  }
  return {.create = from->create,
          .destroy = from->destroy,
          .set_user_data = from->set_user_data,
          .set_element_handlers = from->set_element_handlers,
          .set_text_handler = from->set_text_handler,
          .parse = from->parse,
          .error_code = from->error_code,
          .error_text = from->error_text,
          .line = from->line};
}

}  // namespace

// The GIL guards the first call. The compiler's own guard would be held while a thread waits for
// the GIL, and a fork at that moment would leave it held for good.
const Expat& expat() {
  static constinit Expat functions{};
  static constinit std::atomic<bool> is_borrowed = false;
  if (!is_borrowed) {
    const py::gil_scoped_acquire gil;
    const Expat borrowed = borrow_from_python();  // An import lets other threads run.
    if (!is_borrowed) functions = borrowed;
    is_borrowed = true;
  }
  return functions;
}

}  // namespace tcsexam::xml
