// Splits a dose matrix into collimator shapes at the least beam-on time. The value is their number.
//
// N[b] shapes have time b, and Q[i, j, b] of them expose a cell. A shape opens one interval in each
// row, so a row of Q can be delivered exactly if its rise, the sum of its upward steps, is at most
// N[b]. Q is checked as it is read, and never stored.
#include <algorithm>
#include <span>
#include <vector>

#include "grading/grader.h"
#include "minizinc/data.h"
#include "minizinc/output.h"

namespace tcsexam {
namespace {

using minizinc::PrintedItem;
using minizinc::PrintedList;

constexpr int32_t kMaxSide = 1 << 24;  // Keeps every rise far below PrintedList::kSaturated.
constexpr size_t kMaxUnfinishedBlocks = 100'000;

struct Block {
  std::string_view counts;
  std::string_view exposures;
};

// The shapes of one beam-on time, as a row goes by.
struct ShapeClass {
  int64_t count;
  int64_t open = 0;
  int64_t rise = 0;
};

bool is_exposures(const PrintedItem& item) {
  const char* position = item.value;
  return item.name == "Q" && minizinc::pass_token(position, "array3d") &&
         minizinc::pass_token(position, "(");
}

// The last N whose list is closed, as is that of the first Q after it.
Block last_block(const Text& text, const Control& control) {
  minizinc::ItemsFromEnd items(text, control);
  std::vector<PrintedItem> exposures;  // From the last to the first.
  while (const std::optional<PrintedItem> item = items.previous()) {
    if (is_exposures(*item)) exposures.push_back(*item);
    if (exposures.size() > kMaxUnfinishedBlocks) {
      reject(text.name(), ": ends in more than the limit of ", kMaxUnfinishedBlocks,
             " unfinished blocks");
    }
    if (item->name != "N" || !item->list) continue;
    const char* end = item->list->data() + item->list->size();
    const auto next = std::ranges::upper_bound(exposures.rbegin(), exposures.rend(), end, {},
                                               &PrintedItem::value);
    if (next != exposures.rend() && next->list) return {*item->list, *next->list};
  }
  reject(text.name(), ": found no complete block 'N = [...]; Q = array3d(..., [...]);'");
}

class Radiation final : public Instance {
 public:
  explicit Radiation(const InstanceFiles& files) {
    minizinc::DataFile data(*files[0]);
    num_rows_ = data.integer("m", {1, kMaxSide});
    num_columns_ = data.integer("n", {1, kMaxSide});
    doses_ = data.matrix("Intensity", num_rows_, num_columns_, {0, kMaxInt32});
    remark_ = data.unused_items();
    longest_time_ = std::ranges::max(doses_);
    for (size_t row = 0; row < num_rows_; ++row) {
      int64_t rise = 0;
      int32_t previous = 0;
      for (const int32_t dose : doses_of(row)) {
        rise += std::max(0, dose - previous);
        previous = dose;
      }
      least_beam_time_ = std::max(least_beam_time_, rise);
    }
  }

  Outcome check(const Answer& answer, const Control& control) const override {
    const Block block = last_block(answer.text, control);
    std::vector<ShapeClass> classes = read_counts(answer.text, block.counts);
    PrintedList exposures(answer.text, "Q", block.exposures, Int128{doses_.size()} * longest_time_);
    for (size_t row = 0; row < num_rows_; ++row) check_row(row, exposures, classes);

    int64_t num_shapes = 0;
    for (const ShapeClass& shapes : classes) num_shapes += shapes.count;
    return num_shapes;
  }

  std::string_view remark() const override { return remark_; }

 private:
  std::span<const int32_t> doses_of(size_t row) const {
    return {doses_.data() + row * num_columns_, num_columns_};
  }

  // Also enforces the beam-on time, and so bounds every count.
  std::vector<ShapeClass> read_counts(const Text& text, std::string_view printed) const {
    PrintedList list(text, "N", printed, longest_time_);
    std::vector<ShapeClass> classes;
    Int128 beam_time = 0;
    for (int64_t time = 1; time <= longest_time_; ++time) {
      const int64_t count = list.next();
      if (count < 0) list.fail("found ", list.latest(), " in N, wanted a count from 0");
      beam_time += Int128{time} * count;
      if (beam_time > least_beam_time_) {
        list.fail("N[", time, "] = ", list.latest(),
                  " takes the beam-on time above its lower bound of ", least_beam_time_);
      }
      classes.push_back({count});
    }
    return classes;
  }

  void check_row(size_t row, PrintedList& exposures, std::span<ShapeClass> classes) const {
    for (ShapeClass& shapes : classes) shapes.open = shapes.rise = 0;
    for (size_t column = 0; column < num_columns_; ++column) {
      const int64_t dose = doses_of(row)[column];
      Int128 delivered = 0;
      for (int64_t time = 1; time <= longest_time_; ++time) {
        const int64_t open = exposures.next();
        if (open < 0 || open > kMaxInt32) {
          exposures.fail("found ", exposures.latest(), " in Q, wanted a count from 0 to ", dose);
        }
        delivered += time * open;
        ShapeClass& shapes = classes[time - 1];
        shapes.rise += std::max<int64_t>(0, open - shapes.open);
        shapes.open = open;
      }
      if (delivered != dose) {
        exposures.fail("cell (", row + 1, ", ", column + 1, ") gets ", delivered, ", wanted ",
                       dose);
      }
    }
    for (int64_t time = 1; time <= longest_time_; ++time) {
      if (const ShapeClass& shapes = classes[time - 1]; shapes.rise > shapes.count) {
        exposures.fail("row ", row + 1, " needs ", shapes.rise, " shapes of time ", time,
                       ", but N has ", shapes.count);
      }
    }
  }

  size_t num_rows_;
  size_t num_columns_;
  BigVector<int32_t> doses_;
  int64_t longest_time_;
  int64_t least_beam_time_ = 0;
  std::string remark_;
};

const Registration<Radiation> registration("radiation-mznchallenge");

}  // namespace
}  // namespace tcsexam
