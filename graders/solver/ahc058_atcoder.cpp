// Hierarchical production (AtCoder Heuristic Contest 058): replays the purchases turn by turn.
//
// The game's own rules say that every sum and product wraps as a signed 64-bit integer. So the
// state is unsigned, and is read as signed wherever it is compared.
#include <cmath>
#include <vector>

#include "base/plain_blanks.h"
#include "base/scanner.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

constexpr int64_t kMaxTypes = 100;
constexpr int64_t kMaxLevels = 100;
constexpr int64_t kMaxTurns = 1'000'000;
constexpr int64_t kTurnsBetweenPolls = 1024;
constexpr int64_t kWait = -1;
constexpr char kComment = '#';
constexpr double kPointsPerDoubling = 100'000;

// Counts and powers are stored level by level.
struct Factory {
  uint64_t apples;
  std::vector<uint64_t> counts;
  std::vector<uint64_t> powers;
};

int64_t as_signed(uint64_t amount) {
  return static_cast<int64_t>(amount);
}

class AppleFactory final : public Instance {
 public:
  explicit AppleFactory(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kFree);
    yields_.resize(in.integer("the number of machine types", 1, kMaxTypes));
    num_levels_ = in.integer("the number of levels", 1, kMaxLevels);
    num_turns_ = in.integer("the number of turns", 1, kMaxTurns);
    first_apples_ = in.integer("the apples at the start", 0, kMaxInt64);
    costs_.resize(num_levels_ * yields_.size());
    for (uint64_t& yield : yields_) yield = in.integer("a yield", 0, kMaxInt64);
    for (uint64_t& cost : costs_) cost = in.integer("a cost", 0, kMaxInt64);
    in.end_file();
  }

  Outcome check(const Answer& answer, const Control& control) const override {
    const PlainBlanks plain(answer.text);
    Scanner in(plain.text(), Layout::kLines);
    Factory factory{first_apples_, std::vector<uint64_t>(costs_.size(), 1),
                    std::vector<uint64_t>(costs_.size(), 0)};
    for (int64_t turn = 1; turn <= num_turns_; ++turn) {
      if (turn % kTurnsBetweenPolls == 0) control.poll();
      if (!in.next_line(kComment)) in.fail_wanting(concat("action ", turn, " of ", num_turns_));
      const int64_t level = in.integer("a level, or -1 to wait", kWait, num_levels_ - 1);
      if (level != kWait) upgrade(in, turn, level, factory);
      in.end_line();
      produce(factory);
    }
    const int64_t apples = as_signed(factory.apples);
    if (apples <= 0) {
      reject(answer.text.name(), ": the game ends with ", apples, " apples, wanted at least 1");
    }
    Outcome outcome =
        static_cast<int64_t>(kPointsPerDoubling * std::log2(static_cast<double>(apples)) + 0.5);
    return outcome.remark(in.next_line(kComment) ? "what follows the last turn plays no part" : "");
  }

 private:
  void upgrade(Scanner& in, int64_t turn, int64_t level, Factory& factory) const {
    const size_t machine = level * yields_.size() + in.index("a machine type", yields_.size(), 0);
    const uint64_t price = costs_[machine] * ++factory.powers[machine];
    if (as_signed(factory.apples) < as_signed(price)) {
      in.fail("the upgrade in turn ", turn, " costs ", as_signed(price), ", but there are only ",
              as_signed(factory.apples), " apple(s)");
    }
    factory.apples -= price;
  }

  void produce(Factory& factory) const {
    auto& [apples, counts, powers] = factory;
    const size_t num_types = yields_.size();
    uint64_t harvest = 0;
    for (size_t type = 0; type < num_types; ++type) {
      harvest += yields_[type] * counts[type] * powers[type];
    }
    apples += harvest;
    for (size_t machine = num_types; machine < counts.size(); ++machine) {
      counts[machine - num_types] += counts[machine] * powers[machine];
    }
  }

  int64_t num_levels_;
  int64_t num_turns_;
  uint64_t first_apples_;
  std::vector<uint64_t> yields_;
  std::vector<uint64_t> costs_;
};

const Registration<AppleFactory> registration("ahc058-atcoder");

}  // namespace
}  // namespace tcsexam
