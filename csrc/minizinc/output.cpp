#include "minizinc/output.h"

#include <cstring>

namespace tcsexam::minizinc {
namespace {

constexpr size_t kMaxUnmatchedClosers = 1 << 20;
constexpr size_t kItemsBetweenPolls = 1 << 16;

}  // namespace

ItemsFromEnd::ItemsFromEnd(const Text& text, const Control& control)
    : text_(text), control_(control) {
  const char* end = text.bytes().data() + text.bytes().size();
  equals_ = find_before('=', end);
  opener_ = find_before('[', end);
  closer_ = find_before(']', end);
}

const char* ItemsFromEnd::find_before(char mark, const char* end) const {
  const char* begin = text_.bytes().data();
  return static_cast<const char*>(memrchr(begin, mark, end - begin));
}

void ItemsFromEnd::pass_brackets_after(const char* position) {
  for (; opener_ != nullptr && opener_ > position; opener_ = find_before('[', opener_)) {
    for (; closer_ != nullptr && closer_ > opener_; closer_ = find_before(']', closer_)) {
      if (unmatched_closers_.size() == kMaxUnmatchedClosers) {
        reject(text_.name(), ", line ", text_.line_of(closer_), ": more than the limit of ",
               kMaxUnmatchedClosers, " nested or stray ']'");
      }
      unmatched_closers_.push_back(closer_);
    }
    list_.reset();
    if (!unmatched_closers_.empty()) {
      list_.emplace(opener_ + 1, unmatched_closers_.back());
      unmatched_closers_.pop_back();
    }
  }
}

std::optional<PrintedItem> ItemsFromEnd::previous() {
  if (equals_ == nullptr) return std::nullopt;
  if (++num_items_ % kItemsBetweenPolls == 0) control_.poll();
  const char* equals = equals_;
  equals_ = find_before('=', equals);
  pass_brackets_after(equals);

  const char* begin = text_.bytes().data();
  const char* name_end = equals;
  while (name_end != begin && is_blank(name_end[-1])) --name_end;
  const char* name = name_end;
  while (name != begin && is_name_letter(name[-1])) --name;
  return PrintedItem{{name, name_end}, equals + 1, list_};
}

bool pass_token(const char*& position, std::string_view token) {
  while (is_blank(*position)) ++position;
  if (std::strncmp(position, token.data(), token.size()) != 0) return false;
  position += token.size();
  return true;
}

PrintedList::PrintedList(const Text& text, std::string_view name, std::string_view list,
                         Int128 length)
    : text_(text), start_(list.data()), cursor_(list.data()) {
  // A run of digits ends at the closing bracket at the latest, so this looks one byte further.
  const char* bytes = list.data();
  size_t count = 0;
  for (size_t index = 0; index < list.size(); ++index) {
    count += is_digit(bytes[index]) & !is_digit(bytes[index + 1]);
  }
  if (count != length) fail(name, " has ", count, " entries, wanted ", length);
}

}  // namespace tcsexam::minizinc
