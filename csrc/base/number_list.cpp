#include "base/number_list.h"

namespace tcsexam {

Scanner list_scanner(const Text& text, bool is_customary) {
  Scanner in(text, Layout::kFree, is_customary ? ",;\"[]()" : "");
  if (is_customary) in.allow_points();
  return in;
}

std::optional<ListShape> shape_of_list(Scanner in) {
  ListShape shape;
  for (; in.next_line(); ++shape.length) {
    const std::optional<Int128> number = parse_whole_real(in.word("a number"));
    if (!number) return std::nullopt;
    if (shape.length < shape.first.size()) shape.first[shape.length] = *number;
    shape.last = {shape.last[1], *number};
    shape.num_zeros += *number == 0;
  }
  return shape;
}

}  // namespace tcsexam
