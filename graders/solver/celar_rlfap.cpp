// Radio link frequency assignment. The value is the cost of the separations that are not kept.
#include <algorithm>
#include <cstdlib>
#include <span>
#include <vector>

#include "grading/grader.h"
#include "minizinc/data.h"
#include "minizinc/output.h"

namespace tcsexam {
namespace {

using minizinc::DataFile;

// Parallel arrays. Links are counted from 1, as in the file.
struct LinkPairs {
  BigVector<int32_t> first;
  BigVector<int32_t> second;
  BigVector<int32_t> distance;

  size_t size() const { return first.size(); }
  int64_t gap(size_t pair, std::span<const int32_t> frequencies) const {
    return std::abs(int64_t{frequencies[first[pair] - 1]} - frequencies[second[pair] - 1]);
  }
};

minizinc::Range numbers_up_to(size_t count) {
  return {1, static_cast<int32_t>(std::min<size_t>(count, kMaxInt32))};
}

std::string_view last_assignment(const Text& text, const Control& control) {
  minizinc::ItemsFromEnd items(text, control);
  const char* unfinished = nullptr;  // Many items may share one list; it is looked at once.
  while (const std::optional<minizinc::PrintedItem> item = items.previous()) {
    if (item->name != "f" || !item->list || item->list->data() == unfinished) continue;
    const char* after = item->list->data() + item->list->size() + 1;
    if (minizinc::pass_token(after, ";")) return *item->list;
    unfinished = item->list->data();
  }
  reject(text.name(), ": found no complete block 'f = [...];'");
}

class FrequencyAssignment final : public Instance {
 public:
  explicit FrequencyAssignment(const InstanceFiles& files) {
    DataFile data(*files[0]);
    costs_ = data.wide_array("costs");
    categories_ = data.sets("categories");
    const size_t num_links = data.integer("num_variables", numbers_up_to(kMaxInt32));
    category_of_ = data.array("domains", num_links, numbers_up_to(categories_.size()));

    const minizinc::Range links = numbers_up_to(num_links);
    const size_t num_hard = data.integer("num_hardconstraints", {0, kMaxInt32});
    hard_ = {data.array("hardctrx", num_hard, links), data.array("hardctry", num_hard, links),
             data.array("hardctrk", num_hard, minizinc::kAnyInteger)};
    const size_t num_soft = data.integer("num_softconstraints", {0, kMaxInt32});
    soft_ = {data.array("softctrx", num_soft, links), data.array("softctry", num_soft, links),
             data.array("softctrk", num_soft, minizinc::kAnyInteger)};
    cost_classes_ = data.array("softctrw", num_soft, numbers_up_to(costs_.size()));
    remark_ = data.unused_items({"min_freq", "max_freq", "num_categories"});
  }

  Outcome check(const Answer& answer, const Control& control) const override {
    const BigVector<int32_t> frequencies = read_frequencies(answer.text, control);
    for (size_t pair = 0; pair < hard_.size(); ++pair) {
      if (const int64_t gap = hard_.gap(pair, frequencies); gap != hard_.distance[pair]) {
        reject(answer.text.name(), ": links ", hard_.first[pair], " and ", hard_.second[pair],
               " are ", gap, " apart, wanted ", hard_.distance[pair]);
      }
    }
    Int128 cost = 0;
    for (size_t pair = 0; pair < soft_.size(); ++pair) {
      const bool is_violated = soft_.gap(pair, frequencies) <= soft_.distance[pair];
      cost += is_violated * costs_[cost_classes_[pair] - 1];
    }
    return cost;
  }

  std::string_view remark() const override { return remark_; }

 private:
  BigVector<int32_t> read_frequencies(const Text& text, const Control& control) const {
    minizinc::PrintedList list(text, "f", last_assignment(text, control), category_of_.size());
    BigVector<int32_t> frequencies(category_of_.size());
    for (size_t link = 0; link < frequencies.size(); ++link) {
      const int64_t frequency = list.next();
      if (!minizinc::contains(categories_[category_of_[link] - 1], frequency)) {
        list.fail("found ", list.latest(), " for link ", link + 1,
                  ", wanted a frequency of category ", category_of_[link]);
      }
      frequencies[link] = static_cast<int32_t>(frequency);
    }
    return frequencies;
  }

  std::vector<int64_t> costs_;
  std::vector<minizinc::IntegerSet> categories_;
  BigVector<int32_t> category_of_;
  std::string remark_;
  LinkPairs hard_;
  LinkPairs soft_;
  BigVector<int32_t> cost_classes_;
};

const Registration<FrequencyAssignment> registration("celar-rlfap");

}  // namespace
}  // namespace tcsexam
