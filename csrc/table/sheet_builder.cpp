#include "table/sheet_builder.h"

#include <algorithm>

#include "table/plain_rows.h"

namespace tcsexam::table {

// Room that is reserved and never touched costs nothing, whereas growing would copy.
SheetBuilder::SheetBuilder(const Text& text, bool keeps_reals)
    : text_(text), keeps_reals_(keeps_reals) {
  constexpr size_t kUsualRealBytes = 8;
  const size_t size = text.bytes().size();
  if (keeps_reals) {
    sheet_.reals.reserve(size / kUsualRealBytes);
    sheet_.offsets.reserve(size / kUsualRealBytes);
  } else {
    sheet_.integers.reserve(size / 2 + 1);
  }
}

void SheetBuilder::add_number(const Number& number, uint32_t offset) {
  constexpr int64_t kLargestExact = int64_t{1} << 53;
  const std::optional<int64_t> whole = number.to_integer();
  if (!keeps_reals_ && !whole) throw NeedsReals();
  most_above_point_ =
      std::max<int>(most_above_point_, static_cast<int>(number.whole.size()) + number.exponent);
  if (whole && (!keeps_reals_ || std::abs(*whole) <= kLargestExact))
    return add_integer(*whole, offset);

  const std::optional<double> real = number.to_double();
  add_real(real.value_or(0.5), offset | Sheet::kRounded);
  sheet_.is_tame &= real.has_value();
  sheet_.has_fractions |= !number.denominator.empty();
  most_below_point_ =
      std::max<int>(most_below_point_, static_cast<int>(number.places.size()) - number.exponent);
}

void SheetBuilder::add_piece(Piece piece) {
  if (sheet_.pieces.size() == kMaxPieces) {
    throw Undecided(concat(text_.name(),
                           ": more keys, titles and changes of the rows' form than the limit of ",
                           kMaxPieces));
  }
  piece.first = num_placed_;
  num_placed_ += piece.width;
  sheet_.pieces.push_back(piece);
}

size_t SheetBuilder::add_plain_rows(const char*& at, char separator) {
  constexpr size_t kChunkEntries = 2048;
  Piece& last = sheet_.pieces.back();
  const uint32_t flags = separator == ',' ? Piece::kCommas : uint32_t{0};
  if (keeps_reals_ || last.width < 2 || (last.flags & ~Piece::kAfterGap) != flags) return 0;
  plain_rows_.resize(std::max<size_t>(kChunkEntries, last.width));
  const std::string_view text = text_.bytes();
  size_t total = 0;
  while (const size_t count =
             read_plain_rows(at, text.data() + text.size(), last.width, separator, plain_rows_)) {
    flush();
    sheet_.integers.append({plain_rows_.data(), count * last.width});
    total += count;
  }
  if (total != 0) last.end = at - 1 - text.data();
  last.rows += total;
  num_placed_ += total * last.width;
  return total;
}

void SheetBuilder::flush() {
  sheet_.integers.append({buffer_.data(), num_buffered_});
  num_buffered_ = 0;
}

Sheet SheetBuilder::finish() && {
  constexpr int kShortDigits = 8;  // Integers of this length do not pass through add_number().
  flush();
  sheet_.num_digits = std::max(most_above_point_, kShortDigits) + most_below_point_;
  return std::move(sheet_);
}

}  // namespace tcsexam::table
