// The functions of the Expat parser that csrc/xml needs. The program that holds the engine
// supplies them, so that neither Expat's headers nor its library are needed for a build.
#pragma once

namespace tcsexam::xml {

struct Expat {
  struct Parser;
  using StartHandler = void (*)(void* user, const char* name, const char** attributes);
  using EndHandler = void (*)(void* user, const char* name);
  using TextHandler = void (*)(void* user, const char* text, int length);

  Parser* (*create)(const char* encoding, const void* allocator, const char* namespace_separator);
  void (*destroy)(Parser*);
  void (*set_user_data)(Parser*, void* user);
  void (*set_element_handlers)(Parser*, StartHandler, EndHandler);
  void (*set_text_handler)(Parser*, TextHandler);
  int (*parse)(Parser*, const char* bytes, int length, int is_final);  // 0 on an error.
  int (*error_code)(Parser*);
  const char* (*error_text)(int code);
  unsigned long (*line)(Parser*);
};

// Defined in csrc/bindings/xml.cpp.
const Expat& expat();

}  // namespace tcsexam::xml
