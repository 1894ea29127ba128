// A fast lane for the bulk of a large table: lines that are laid out just as the one before.
//
// Such a line has `width` unsigned integers of up to eight digits, with one `separator` between
// them and nothing else. Any other line is left to the tokenizer, which alone defines the grammar.
#pragma once

#include <cstdint>
#include <span>

namespace tcsexam::table {

// Converts whole lines for as long as they are plain and fit into `values`. Moves `at`, which lies
// in a Text, past them, and returns their number.
size_t read_plain_rows(const char*& at, const char* end, size_t width, char separator,
                       std::span<int64_t> values);

}  // namespace tcsexam::table
