// Finds arrays in what a solver printed in MiniZinc's manner: solution after solution, perhaps
// between lines of a log, and perhaps cut off.
//
// The last solution counts, so the text is read from its end. Brackets are matched on the way,
// which keeps the time linear however many lists are left open.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/control.h"
#include "base/error.h"
#include "base/letters.h"
#include "base/text.h"

namespace tcsexam::minizinc {

// A word that is followed by `=`.
struct PrintedItem {
  std::string_view name;
  const char* value;  // Just past the `=`.
  // What lies between the next `[`, however far away, and its partner. None if it is not closed.
  std::optional<std::string_view> list;
};

class ItemsFromEnd {
 public:
  // Both must outlive the reader.
  ItemsFromEnd(const Text& text, const Control& control);

  // The last item that has not been given yet.
  std::optional<PrintedItem> previous();

 private:
  const char* find_before(char mark, const char* end) const;
  void pass_brackets_after(const char* position);

  const Text& text_;
  const Control& control_;
  // The last of each mark that has not been passed, or null.
  const char* equals_;
  const char* opener_;
  const char* closer_;
  std::vector<const char*> unmatched_closers_;
  std::optional<std::string_view> list_;
  size_t num_items_ = 0;
};

// Passes blanks and then `token`, if it is there. `position` lies within a Text.
bool pass_token(const char*& position, std::string_view token);

// The integers of a list: its runs of digits, each negative if a minus sign comes right before it.
// Everything else separates them.
class PrintedList {
 public:
  // Larger magnitudes are read as this one, which no caller may accept.
  static constexpr int64_t kSaturated = 100'000'000'000'000'000;

  // Rejects a list that does not hold `length` integers. `list` comes from a PrintedItem.
  PrintedList(const Text& text, std::string_view name, std::string_view list, Int128 length);

  // May be called `length` times.
  int64_t next() {
    while (!is_digit(*cursor_)) ++cursor_;
    start_ = cursor_;
    int64_t magnitude = *cursor_++ - '0';
    for (; is_digit(*cursor_); ++cursor_) {
      magnitude = std::min(10 * magnitude + (*cursor_ - '0'), kSaturated);
    }
    return start_[-1] == '-' ? -magnitude : magnitude;
  }

  // The latest integer as it was written, quoted.
  std::string latest() const { return quote({start_ - (start_[-1] == '-'), cursor_}); }

  // Rejects at the line of the latest integer.
  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    reject(text_.name(), ", line ", text_.line_of(start_), ": ", parts...);
  }

 private:
  const Text& text_;
  const char* start_;
  const char* cursor_;
};

}  // namespace tcsexam::minizinc
