// A text as rows of numbers, keys and other words. One grammar covers plain rows, CSV, JSON and
// what Python, NumPy and Mathematica print; docs/constructions.md states it.
//
// The tokenizer drops nothing but separators and comments, and gives no meaning to anything. All
// numbers lie in one array, in the order of the file, and a short list of pieces says how they were
// laid out. So a caller can view a table in place, however long it is.
#pragma once

#include <cstdint>
#include <vector>

#include "base/integer_array.h"
#include "base/text.h"

namespace tcsexam::table {

constexpr size_t kMaxTextBytes = size_t{1} << 28;
constexpr size_t kMaxPieces = size_t{1} << 22;

struct Grammar {
  // A run of digits is a row, with an entry for each digit, if it stands alone on its line, or in
  // quotes within at most so many brackets. With -1, none is.
  int spelling_depth = -1;
  bool has_paulis = false;      // Each letter is an entry: I or _, X, Z and Y are 0 to 3.
  bool has_edge_lines = false;  // A line may begin with DIMACS's `e`.
  bool has_decimal_comma = false;
  bool lines_end_rows = false;  // Also within brackets, and so do semicolons.
};

struct Piece {
  enum Kind : uint32_t { kRows, kKey, kWords };
  enum Flag : uint32_t {
    kSpelt = 1,      // Each row is one word.
    kLetters = 2,    // Of Pauli letters.
    kLabelled = 4,   // A colon follows each row's first number.
    kCommas = 8,     // Commas separate the entries.
    kSquare = 16,    // The innermost bracket is square.
    kAfterGap = 32,  // A blank line comes before it.
  };

  Kind kind;
  uint32_t flags;
  uint32_t depth;   // Of the brackets around it.
  uint32_t lowest;  // The least depth since the piece before.
  uint32_t line;
  uint32_t begin;  // Offsets in the text.
  uint32_t end;
  uint32_t first;  // The index of its first number.
  uint32_t rows;   // Rows follow one another in one piece for as long as they are alike.
  uint32_t width;
};

struct Sheet {
  // In an offset: the number is not whole, or its double may not be exact.
  static constexpr uint32_t kRounded = uint32_t{1} << 31;

  std::vector<Piece> pieces;
  // If every number is whole and fits, they are all here.
  IntegerArray integers;
  // Otherwise these have a close double and the place in the text of each.
  BigVector<double> reals;
  BigVector<uint32_t> offsets;

  bool is_tame = true;  // Or else some of `reals` are mere placeholders.
  bool has_fractions = false;
  int num_digits = 0;  // Bounds the decimals as integers over one denominator.
  // A row has a comma between digits and also another separator, as it would with decimal commas.
  bool mixes_separators = false;
};

// Throws Rejection for brackets that do not match and for a cell that is empty or a spreadsheet's
// error, and Undecided past a limit.
Sheet read_sheet(const Text& text, const Grammar& grammar);

}  // namespace tcsexam::table
