// Answers that are one list of integers, as people have them.
#pragma once

#include <array>
#include <optional>

#include "base/scanner.h"

namespace tcsexam {

// Reads in the free layout. A customary list may also have commas, semicolons, quotes, brackets and
// numbers such as 3.0. That is safe only where the length of the list is known: a comma that groups
// thousands then makes it too long.
Scanner list_scanner(const Text& text, bool is_customary);

// What tells the forms of a list apart, such as whether its length comes first.
struct ListShape {
  size_t length = 0;
  std::array<Int128, 2> first{};
  std::array<Int128, 2> last{};  // The very last comes second.
  size_t num_zeros = 0;
};

// Of all that remains. Empty if that holds anything but whole numbers.
std::optional<ListShape> shape_of_list(Scanner in);

}  // namespace tcsexam
