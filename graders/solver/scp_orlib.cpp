// Weighted set covering. The value is the cost of all chosen columns, needed or not.
#include <algorithm>
#include <vector>

#include "base/integer_array.h"
#include "base/plain_blanks.h"
#include "base/scanner.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

class SetCover final : public Instance {
 public:
  explicit SetCover(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kFree);
    const int64_t num_rows = in.integer("the number of rows", 1, kMaxInt32);
    num_columns_ = in.integer("the number of columns", 1, kMaxInt32);
    costs_.read(in, num_columns_, "a cost", 0, kMaxInt64);
    row_sizes_.reserve(in.room_for(num_rows));
    columns_.reserve(in.room_for(kMaxInt64));
    for (int64_t row = 0; row < num_rows; ++row) {
      row_sizes_.push_back(in.integer("a row's number of columns", 0, kMaxInt32));
      columns_.read(in, row_sizes_.back(), "a column", 1, num_columns_);
    }
    in.end_file();
  }

  Outcome check(const Answer& answer, const Control&) const override {
    const PlainBlanks plain(answer.text);
    Scanner in(plain.text(), Layout::kFree);
    std::vector<bool> chosen(num_columns_ + 1);
    Int128 total = 0;
    do {
      const int64_t column = in.integer("a column", 1, num_columns_);
      if (chosen[column]) in.fail("column ", column, " is chosen twice");
      chosen[column] = true;
      total += costs_[column - 1];
    } while (in.has_token());
    std::visit([&](const auto& columns) { require_cover(answer.text, columns.data(), chosen); },
               columns_.storage());
    return total;
  }

 private:
  void require_cover(const Text& answer, const auto* columns,
                     const std::vector<bool>& chosen) const {
    for (size_t row = 0; row < row_sizes_.size(); columns += row_sizes_[row++]) {
      if (std::none_of(columns, columns + row_sizes_[row],
                       [&](size_t column) { return chosen[column]; })) {
        reject(answer.name(), ": no chosen column covers row ", row + 1);
      }
    }
  }

  int64_t num_columns_;
  IntegerArray costs_;
  BigVector<uint32_t> row_sizes_;
  IntegerArray columns_;  // Of all rows in turn, counted from 1.
};

const Registration<SetCover> registration("scp-orlib");

}  // namespace
}  // namespace tcsexam
