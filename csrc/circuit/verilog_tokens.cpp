#include "circuit/verilog_tokens.h"

#include "base/letters.h"

namespace tcsexam {

VerilogTokens::VerilogTokens(const Text& text) : in_(text, Layout::kFree) {
  advance();
}

std::string_view VerilogTokens::take() {
  const std::string_view token = token_;
  advance();
  return token;
}

bool VerilogTokens::accept(std::string_view token) {
  if (!is_at(token)) return false;
  advance();
  return true;
}

void VerilogTokens::expect(std::string_view token) {
  if (!accept(token)) fail_wanting(quote(token));
}

std::string_view VerilogTokens::name(const char* what) {
  if (kind_ != Kind::kWord && kind_ != Kind::kEscapedName) fail_wanting(what);
  return take();
}

void VerilogTokens::fail_wanting(std::string_view wanted) const {
  if (kind_ == Kind::kEnd) Scanner(in_).fail_wanting(wanted);
  fail(token_, "found ", quote(token_), ", wanted ", wanted);
}

void VerilogTokens::skip_remarks() {
  while (in_.next_line()) {
    const std::string_view rest = in_.rest();
    if (rest.starts_with("//") || rest.starts_with("`timescale") ||
        rest.starts_with("`default_nettype")) {
      in_.skip_line();
      continue;
    }
    const bool is_comment = rest.starts_with("/*");
    if (!is_comment && (!rest.starts_with("(*") || rest.starts_with("(*)"))) return;
    const size_t end = rest.find(is_comment ? "*/" : "*)", 2);
    if (end == rest.npos) in_.fail(is_comment ? "a comment" : "an attribute", " is never closed");
    in_.seek(rest.data() + end + 2);
  }
}

void VerilogTokens::advance() {
  // Marks that are not supported are here too, so that none passes for two others.
  constexpr std::string_view kLongMarks[] = {">>>", "~^", "^~", "~&", "~|", "&&",
                                             "||",  ">>", "<<", "<=", "==", "!="};
  skip_remarks();
  const std::string_view rest = in_.rest();
  const char* start = rest.data();
  const char* end = start;
  if (rest.empty()) {
    kind_ = Kind::kEnd;
  } else if (*start == '\\' && rest.size() > 1 && !is_blank(start[1])) {
    kind_ = Kind::kEscapedName;
    end = start++ + in_.word("a name").size();
  } else if (is_digit(*start) || *start == '\'') {
    kind_ = Kind::kNumber;
    while (is_name_letter(*end) || *end == '\'') ++end;
  } else if (is_name_letter(*start)) {
    kind_ = Kind::kWord;
    while (is_name_letter(*end) || *end == '$') ++end;
  } else {
    kind_ = Kind::kMark;
    end = start + 1;
    for (const std::string_view mark : kLongMarks) {
      if (mark.front() != *start || !rest.starts_with(mark)) continue;
      end = start + mark.size();
      break;
    }
  }
  token_ = {start, end};
  in_.seek(end);
}

}  // namespace tcsexam
