#include "base/number_table.h"

#include <algorithm>
#include <optional>

#include "base/letters.h"

namespace tcsexam {
namespace {

char separator_of(std::string_view content) {
  for (const char candidate : {';', ','}) {
    if (content.find(candidate) != content.npos) return candidate;
  }
  return '\t';
}

bool is_padding(char byte) {
  return is_blank(byte) || byte == '"';
}

// A comma or point before exactly three digits may as well group thousands, so it makes no number.
std::optional<Int128> whole_part(std::string_view number) {
  constexpr size_t kGroupBytes = sizeof ",000" - 1;
  if (number.find_first_of("eE") != number.npos) return parse_whole_real(number);
  const size_t point = number.find_first_of(".,");
  if (point != number.npos && (number.size() - point == kGroupBytes ||
                               number.find_first_not_of('0', point + 1) != number.npos)) {
    return std::nullopt;
  }
  return parse_integer(number.substr(0, point));
}

}  // namespace

NumberTable::NumberTable(const Text& text, size_t num_columns)
    : lines_(text, Layout::kLines),
      num_columns_(num_columns),
      separator_(separator_of(text.bytes())) {
  const char* header = nullptr;
  const char* first_row = lines_.position();
  for (; split_line() && !has_number(); first_row = lines_.position()) {
    if (!is_empty_row()) header = position();
  }
  num_fields_ = 0;
  if (header != nullptr) {
    lines_.seek(header);
    split_line();
  }
  lines_.seek(first_row);
}

bool NumberTable::has_number() const {
  for (size_t column = 0; column < num_fields_; ++column) {
    const std::string_view content = field(column);
    if (!content.empty() &&
        (whole_part(content) || content.find_first_not_of("0123456789+-.,") == content.npos))
      return true;
  }
  return false;
}

bool NumberTable::next_row() {
  if (!split_line()) return false;
  for (size_t column = num_columns_; column < num_fields_; ++column) {
    if (field(column).empty()) continue;
    fail("found ", quote(field(column)), " in column ", column + 1, ", wanted ", num_columns_,
         " columns");
  }
  return true;
}

bool NumberTable::split_line() {
  if (!lines_.next_line()) return false;
  const std::string_view line = lines_.skip_line();
  const char* start = line.data();
  const char* const end = start + line.size();
  for (num_fields_ = 0; num_fields_ < kMaxColumns && start <= end; ++num_fields_) {
    const char* after_digits = start + count_digits(load_digits(start));
    const char* stop = std::find(after_digits, end, separator_);
    fields_[num_fields_] = {start, stop};
    start = stop + 1;
  }
  return true;
}

std::string_view NumberTable::field(size_t column) const {
  std::string_view content = column < num_fields_ ? fields_[column] : "";
  while (!content.empty() && is_padding(content.front())) content.remove_prefix(1);
  while (!content.empty() && is_padding(content.back())) content.remove_suffix(1);
  return content;
}

bool NumberTable::is_empty_row() const {
  for (size_t column = 0; column < num_fields_; ++column) {
    if (!field(column).empty()) return false;
  }
  return true;
}

int64_t NumberTable::integer(size_t column, const char* what, int64_t least, int64_t most) const {
  const std::string_view content = field(column);
  if (content.empty()) fail("found nothing in column ", column + 1, ", wanted ", what);
  const bool negative = content.front() == '-';
  const uint64_t digits = load_digits(content.data() + negative);
  const size_t length = count_digits(digits);
  const std::string_view rest = content.substr(negative + length);
  if (length > 0 && (rest.empty() || rest == ".0")) {
    const int64_t value = (negative ? -1 : 1) * value_of_digits(digits, length);
    if (value >= least && value <= most) return value;
  }
  const std::optional<Int128> value = whole_part(content);
  if (!value || *value < least || *value > most) {
    fail("found ", quote(content), ", wanted ", what, " (", least,
         least == most ? "" : concat(" to ", most), ")",
         value ? "" : " as a whole number, without grouped thousands");
  }
  return static_cast<int64_t>(*value);
}

}  // namespace tcsexam
