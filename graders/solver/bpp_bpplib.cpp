// Bin packing. The value is the declared number of bins: empty ones are legal and are charged.
#include <algorithm>
#include <utility>
#include <vector>

#include "base/number_list.h"
#include "base/plain_blanks.h"
#include "base/scanner.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

class BinPacking final : public Instance {
 public:
  explicit BinPacking(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kFree);
    const int64_t num_items = in.integer("the number of items", 1, kMaxInt32);
    capacity_ = in.integer("the capacity", 1, kMaxInt64);
    weights_.reserve(in.room_for(num_items));
    for (int64_t item = 0; item < num_items; ++item) {
      weights_.push_back(in.integer("a weight", 1, capacity_));
    }
    in.end_file();
  }

  Outcome check(const Answer& answer, const Control&) const override {
    const PlainBlanks plain(answer.text);
    Scanner in = list_scanner(plain.text(), answer.allow_customary);
    const int64_t num_bins = in.integer("the number of bins", 1, kMaxInt64);
    // The answer's own count sizes nothing: bins numbered past the items are summed apart.
    BigVector<int64_t> loads(std::min<size_t>(num_bins, weights_.size()) + 1, 0);
    std::map<int64_t, int64_t> far_loads;
    for (size_t item = 0; item < weights_.size(); ++item) {
      const int64_t bin = in.integer("an item's bin", 1, num_bins);
      int64_t& load = std::cmp_less(bin, loads.size()) ? loads[bin] : far_loads[bin];
      if (weights_[item] > capacity_ - load) {
        in.fail("item ", item + 1, " brings bin ", bin, " to ", Int128{load} + weights_[item],
                ", above the capacity of ", capacity_);
      }
      load += weights_[item];
    }
    in.end_file();
    return num_bins;
  }

 private:
  int64_t capacity_;
  BigVector<int64_t> weights_;
};

const Registration<BinPacking> registration("bpp-bpplib");

}  // namespace
}  // namespace tcsexam
