// A parsed XML document as three flat arrays, and the parser that fills them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/big_vector.h"
#include "base/control.h"
#include "base/text.h"

namespace tcsexam::xml {

struct Tree {
  // An element's strings are its name, `name=value` for each attribute, and its text.
  struct Node {
    uint32_t first_string;
    uint32_t end;  // The node after its last descendant.
    uint32_t line;
  };

  std::string_view string(uint32_t number) const {
    return {letters.data() + string_starts[number], letters.data() + string_starts[number + 1]};
  }

  std::string file_name;
  BigVector<Node> nodes;  // In the order of their start tags, and then one that closes the array.
  BigVector<uint32_t> string_starts;
  BigVector<char> letters;
};

// For the bytes of a tree, which holds no other control characters.
inline bool is_blank(char byte) {
  return static_cast<uint8_t>(byte) <= ' ';
}

// Rejects a document that is not well-formed, declares entities, or exceeds a limit of size or
// depth. Blanks may come before the XML declaration. The text is read as UTF-8, unless that
// declares Latin-1. Namespaces are not resolved.
Tree parse(const Text& text, const Control& control);

}  // namespace tcsexam::xml
