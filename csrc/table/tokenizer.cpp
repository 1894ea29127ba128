// Splits a text into the pieces of a Sheet.
//
// A row ends at a bracket, and outside brackets at the end of its line. Whatever is neither a
// number nor a key becomes a piece of words, which the caller must explain or refuse.
#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/letters.h"
#include "base/wording.h"
#include "table/sheet_builder.h"

namespace tcsexam::table {
namespace {

constexpr size_t kMaxDepth = 64;
constexpr size_t kMaxKeyBytes = 80;
constexpr std::string_view kWideBlanks[] = {"\u00a0", "\ufeff", "\u202f"};
// Functions that only wrap their argument when it is printed.
constexpr std::string_view kWrappers[] = {"array", "matrix", "tensor", "Decimal",
                                          "float", "int",    "uint",   "bool_"};
constexpr char kWrapper = 'w';

enum class Kind : uint8_t {
  kOther,
  kDigit,
  kBlank,
  kLineEnd,
  kComma,
  kBar,
  kColon,
  kOpen,
  kClose,
  kQuote,
  kEnd
};

constexpr std::array<Kind, 256> kKinds = [] {
  std::array<Kind, 256> kinds{};
  const auto set = [&](std::string_view bytes, Kind kind) {
    for (const uint8_t byte : bytes) kinds[byte] = kind;
  };
  set("0123456789", Kind::kDigit);
  set(" \t\r\v\f", Kind::kBlank);
  set("\n", Kind::kLineEnd);
  set(",;", Kind::kComma);
  set("|", Kind::kBar);
  set(":", Kind::kColon);
  set("([{", Kind::kOpen);
  set(")]}", Kind::kClose);
  set("\"'", Kind::kQuote);
  kinds[0] = Kind::kEnd;
  return kinds;
}();

Kind kind_at(const char* at) {
  return kKinds[static_cast<uint8_t>(*at)];
}

size_t wide_blank_bytes(const char* at) {
  const std::string_view head(at, 3);
  const auto found =
      std::ranges::find_if(kWideBlanks, [&](auto each) { return head.starts_with(each); });
  return found == std::end(kWideBlanks) ? 0 : found->size();
}

bool ends_token(const char* at) {
  return kind_at(at) > Kind::kDigit || wide_blank_bytes(at) != 0;
}

bool starts_comment(const char* at) {
  return *at == '#' || *at == '%' || (at[0] == '/' && at[1] == '/');
}

const char* after_blanks(const char* at) {
  while (kind_at(at) == Kind::kBlank) ++at;
  return at;
}

bool is_wrapper(std::string_view name) {
  name = name.substr(name.rfind('.') + 1);
  name = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return std::ranges::find(kWrappers, name) != std::end(kWrappers);
}

size_t pauli_code(char letter) {
  return std::string_view("IXZY").find(letter == '_' ? 'I' : to_upper(letter));
}

class Tokenizer {
 public:
  Tokenizer(const Text& text, const Grammar& grammar, bool keeps_reals)
      : text_(text),
        grammar_(grammar),
        begin_(text.bytes().data()),
        end_(begin_ + text.bytes().size()),
        at_(begin_),
        sheet_(text, keeps_reals) {}

  Sheet read() && {
    while (at_ < end_) {
      switch (kind_at(at_)) {
        case Kind::kDigit:
          read_digits();
          break;
        case Kind::kBlank:
          ++at_;
          break;
        case Kind::kLineEnd:
          end_line();
          break;
        case Kind::kComma:
          read_comma();
          break;
        case Kind::kBar:
          ++at_;
          break;
        case Kind::kColon:
          read_colon();
          break;
        case Kind::kOpen:
          open(*at_);
          break;
        case Kind::kClose:
          close();
          break;
        case Kind::kQuote:
          read_quote();
          break;
        case Kind::kEnd:
          fail("found a zero byte; if this is UTF-16 or UTF-32, save it as UTF-8");
        case Kind::kOther:
          read_other();
          break;
      }
    }
    if (!brackets_.empty()) fail("the file ends within brackets, so it may be cut short");
    end_row();
    return std::move(sheet_).finish();
  }

 private:
  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    reject(text_.name(), ", line ", line_, ": ", parts...);
  }

  uint32_t offset(const char* at) const { return at - begin_; }
  bool in_lines() const { return depth_ == 0 || grammar_.lines_end_rows; }
  const char* line_end() const { return std::find(at_, end_, '\n'); }

  // Call it before the entries from `at_` up to `end` are added.
  void extend_row(const char* end, uint32_t count = 1) {
    if (row_.width == 0) {
      row_.line = line_;
      row_.begin = offset(at_);
    } else {
      (at_[-1] == ',' && is_digit(at_[-2]) ? has_tight_comma_ : has_other_gap_) = true;
    }
    if (num_commas_ > 1 && row_.width != 0) fail("found an empty cell within a row");
    num_commas_ = 0;
    row_.width += count;
    row_.end = offset(end);
    line_is_blank_ = false;
  }

  void end_row(uint32_t further_depth = 0) {
    if (row_.width == 0) return;
    if (has_tight_comma_ && has_other_gap_ && depth_ == 0) sheet_.note_mixed_separators();
    has_tight_comma_ = has_other_gap_ = false;
    row_.depth = depth_ + further_depth;
    row_.lowest = std::exchange(lowest_, depth_);
    if (depth_ != 0 && brackets_.back() == '[') row_.flags |= Piece::kSquare;
    if (std::exchange(follows_gap_, false)) row_.flags |= Piece::kAfterGap;
    // What stands on the line of a key is its value, and no part of the rows below.
    sheet_.add_row(row_, std::exchange(may_join_, depth_ != 0 || key_line_ != row_.line));
    row_.width = row_.flags = 0;
  }

  void add_text(Piece::Kind kind, const char* begin, const char* end) {
    end_row();
    const uint32_t flags = std::exchange(follows_gap_, false) ? Piece::kAfterGap : uint32_t{0};
    sheet_.add_piece({kind, flags, depth_, std::exchange(lowest_, depth_), line_, offset(begin),
                      offset(end), 0, 0, 0});
    if (kind == Piece::kKey) {
      key_line_ = line_;
      key_depth_ = depth_;
    }
    line_is_blank_ = false;
  }

  void end_line() {
    const bool ends_bare_row = depth_ == 0 && row_.width != 0;
    if (in_lines()) end_row();
    follows_gap_ |= std::exchange(line_is_blank_, true) && depth_ == 0;
    ++line_;
    ++at_;
    if (ends_bare_row && may_join_ && !grammar_.has_paulis && !grammar_.has_decimal_comma) {
      const char separator = at_[count_digits(load_digits(at_))];
      if (separator == ' ' || separator == '\t' || kind_at(&separator) == Kind::kComma) {
        line_ += sheet_.add_plain_rows(at_, separator);
      }
    }
  }

  void read_comma() {
    if (*at_ == ';' && depth_ != 0 && grammar_.lines_end_rows) end_row();
    if (*at_ == ',' && row_.width != 0) row_.flags |= Piece::kCommas;
    ++num_commas_;
    ++at_;
  }

  void read_colon() {
    if (row_.width == 1) row_.flags |= Piece::kLabelled;
    ++at_;
  }

  void open(char bracket) {
    if (brackets_.size() == kMaxDepth)
      fail("more than the limit of ", kMaxDepth, " nested brackets");
    if (bracket != kWrapper) {
      end_row();
      ++depth_;
    }
    brackets_.push_back(bracket);
    ++at_;
  }

  void close() {
    const char wanted = *at_ == ')' ? '(' : *at_ == ']' ? '[' : '{';
    const bool is_wrapper = !brackets_.empty() && brackets_.back() == kWrapper && wanted == '(';
    if (!is_wrapper) {
      if (brackets_.empty() || brackets_.back() != wanted)
        fail("found ", quote({at_, 1}), ", which closes nothing");
      end_row();
      lowest_ = std::min(lowest_, --depth_);
      key_depth_ = std::min(key_depth_, depth_);
    }
    brackets_.pop_back();
    ++at_;
  }

  // Nearly every token of a large file takes the first branch.
  [[gnu::always_inline]] void read_digits() {
    const uint64_t digits = load_digits(at_);
    const int length = count_digits(digits);
    const Kind next = kind_at(at_ + length);
    const bool is_plain = next == Kind::kBlank || next == Kind::kLineEnd || next == Kind::kClose ||
                          (next == Kind::kComma && !grammar_.has_decimal_comma);
    const bool may_be_row =
        length > 1 && (grammar_.has_paulis || (row_.width == 0 && is_alone(at_ + length)));
    if (!is_plain || may_be_row) return read_other();
    extend_row(at_ + length);
    sheet_.add_integer(value_of_digits(digits, length), offset(at_));
    at_ += length + (at_[length] == ' ');
  }

  // Whether a run of digits that begins a row and ends here is the whole row, and is to be spelt.
  bool is_alone(const char* at) const {
    if (grammar_.spelling_depth < 0 || !in_lines()) return false;
    while (kind_at(at) == Kind::kBlank || kind_at(at) == Kind::kComma ||
           kind_at(at) == Kind::kQuote)
      ++at;
    return *at == '\n' || at >= end_ || starts_comment(at) || kind_at(at) == Kind::kClose;
  }

  const char* token_end() const {
    const char* end = at_;
    while (!ends_token(end) && *end != '=') ++end;
    return end;
  }

  // A generator may come in blocks, as its X bits and its Z bits. A cell of a table is one number.
  bool is_spelt(const char* end) const {
    if (end - at_ > 1 && row_.width == 0 && is_alone(end)) return true;
    const bool is_cell = kind_at(end) == Kind::kComma || *end == '\t' || num_commas_ > 0;
    return grammar_.has_paulis && !(is_digit(*at_) && is_cell);
  }

  // Adds an entry for each letter or digit of the token, if it has nothing else.
  bool try_spelling(const char* end) {
    const bool is_signed = grammar_.has_paulis && (*at_ == '+' || *at_ == '-');
    const std::string_view word(at_ + is_signed, end);
    const auto is_pauli = [](char letter) { return pauli_code(letter) != std::string_view::npos; };
    const bool has_letters = grammar_.has_paulis && std::ranges::all_of(word, is_pauli);
    if (word.empty() || (!has_letters && (is_signed || !std::ranges::all_of(word, is_digit))))
      return false;
    extend_row(end, word.size());
    row_.flags |= has_letters ? Piece::kLetters : grammar_.has_paulis ? uint32_t{0} : Piece::kSpelt;
    for (const char letter : word)
      sheet_.add_integer(has_letters ? pauli_code(letter) : letter - '0', 0);
    at_ = end;
    return true;
  }

  bool try_number() {
    const std::optional<Number> number = scan_number(at_, grammar_.has_decimal_comma);
    if (!number || !ends_token(number->end)) return false;
    extend_row(number->end);
    sheet_.add_number(*number, offset(at_));
    at_ = number->end;
    return true;
  }

  bool try_truth_value(const char* end) {
    std::string_view word(at_, end);
    if (word.starts_with("np.") && word.ends_with('_')) word = word.substr(3, word.size() - 4);
    const bool is_true = equal_in_any_case(word, "true");
    if (!is_true && !equal_in_any_case(word, "false")) return false;
    extend_row(end);
    sheet_.add_integer(is_true, offset(word.data()));
    at_ = end;
    return true;
  }

  // `name =` or `name:`. Outside brackets the name may have several words; within braces it may be
  // a number.
  bool try_key() {
    const bool in_braces = !brackets_.empty() && brackets_.back() == '{';
    if (!in_braces && !is_letter(*at_)) return false;
    const char* end = at_;
    while (std::cmp_less(end - at_, kMaxKeyBytes) &&
           (is_name_letter(*end) || *end == '.' || *end == '-' || (*end == ' ' && depth_ == 0)))
      ++end;
    const char* mark = after_blanks(end);
    if (end == at_ || (*mark != '=' && *mark != ':')) return false;
    if (std::string_view(at_, end) == "dtype") {
      for (at_ = mark; kind_at(at_) != Kind::kClose && *at_ != '\n' && at_ < end_;) ++at_;
      return true;
    }
    add_text(Piece::kKey, at_, end);
    at_ = mark + 1;
    return true;
  }

  void read_other() {
    if (!is_digit(*at_)) {
      if (const size_t blank = wide_blank_bytes(at_)) return void(at_ += blank);
      if (starts_comment(at_) || std::string_view(at_, 3) == "```") return pass_comment();
    }
    if (try_key()) return;
    const bool may_spell = grammar_.has_paulis || (grammar_.spelling_depth >= 0 && row_.width == 0);
    if (!may_spell && try_number()) return;
    const char* end = token_end();
    if (may_spell && is_spelt(end) && try_spelling(end)) return;
    if (try_number() || try_truth_value(end)) return;
    if (*end == '(' && is_wrapper({at_, end})) {
      at_ = end;
      return open(kWrapper);
    }
    const bool is_edge = grammar_.has_edge_lines && line_is_blank_ && end == at_ + 1 && *at_ == 'e';
    if (is_edge) return void(at_ = end);
    end = depth_ == 0 ? line_end() : std::max(end, at_ + 1);
    add_text(Piece::kWords, at_, end);
    at_ = end;
  }

  void pass_comment() {
    const std::string_view rest(at_, line_end());
    const bool is_cell = rest.starts_with("###") && row_.width != 0 && at_[-1] != ' ';
    if (is_cell || starts_with_error_cell(rest))
      fail("found ", quote({at_, token_end()}), ", which is a spreadsheet's error cell");
    at_ += rest.size();
    line_is_blank_ = false;
  }

  void read_quote() {
    const char* start = at_ + 1;
    const char* end = start;
    while (end < end_ && *end != *at_ && *end != '\n')
      end += *end == '\\' && end[1] == *at_ ? 2 : 1;
    const bool is_closed = *end == *at_;
    if (is_closed && *after_blanks(end + 1) == ':') {
      add_text(Piece::kKey, start, end);
      at_ = after_blanks(end + 1) + 1;
    } else if (depth_ == 0 || !is_closed) {
      at_ = start;  // A cell of a spreadsheet.
    } else {
      at_ = after_blanks(start);
      read_string(end);
      at_ = end + 1;
    }
  }

  // One within brackets is a row that is spelt, a number, or else words.
  void read_string(const char* end) {
    const bool may_spell = std::cmp_less_equal(depth_ - key_depth_, grammar_.spelling_depth);
    if (may_spell && row_.width == 0 && end - at_ > 1 && try_spelling(end)) return end_row(1);
    const std::optional<Number> number = scan_number(at_, false);
    if (number && after_blanks(number->end) == end && try_number()) return;
    if (grammar_.has_paulis && try_spelling(end)) return;
    add_text(Piece::kWords, at_, end);
  }

  const Text& text_;
  const Grammar grammar_;
  const char* const begin_;
  const char* const end_;
  const char* at_;
  SheetBuilder sheet_;

  std::string brackets_;
  uint32_t depth_ = 0;
  uint32_t lowest_ = 0;
  uint32_t line_ = 1;
  uint32_t key_line_ = 0;
  uint32_t key_depth_ = 0;
  Piece row_{Piece::kRows, 0, 0, 0, 0, 0, 0, 0, 1, 0};
  uint32_t num_commas_ = 0;  // Since the last entry.
  bool line_is_blank_ = true;
  bool follows_gap_ = false;
  bool may_join_ = true;
  bool has_tight_comma_ = false;
  bool has_other_gap_ = false;
};

}  // namespace

Sheet read_sheet(const Text& text, const Grammar& grammar) {
  if (text.bytes().size() > kMaxTextBytes) {
    throw Undecided(
        concat(text.name(), ": larger than the limit of ", kMaxTextBytes, " bytes for text"));
  }
  try {
    return Tokenizer(text, grammar, false).read();
  } catch (const SheetBuilder::NeedsReals&) {
    return Tokenizer(text, grammar, true).read();
  }
}

}  // namespace tcsexam::table
