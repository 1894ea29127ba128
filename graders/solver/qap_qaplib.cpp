// Quadratic assignment: the sum of flow(i, j) * distance(p(i), p(j)) over all ordered pairs.
//
// With the limits below, the total stays under 2^126. Rows of narrow numbers are summed in 64 bits.
#include <optional>
#include <type_traits>
#include <vector>

#include "base/integer_array.h"
#include "base/plain_blanks.h"
#include "base/scanner.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

constexpr int64_t kMaxSize = 65'535;
constexpr int64_t kMaxEntry = 100'000'000'000'000;

// The location of each facility.
using Permutation = std::vector<uint32_t>;

template <typename Flow, typename Distance>
Int128 total_cost(const BigVector<Flow>& flows, const BigVector<Distance>& distances,
                  const Permutation& locations, const Control& control) {
  constexpr size_t kNarrowBytes = 6;  // Such a product is at most 2^46.
  constexpr size_t kRowsBetweenPolls = 256;
  using Sum = std::conditional_t<sizeof(Flow) + sizeof(Distance) <= kNarrowBytes, int64_t, Int128>;
  const size_t size = locations.size();
  Int128 total = 0;
  for (size_t from = 0; from < size; ++from) {
    if ((from + 1) % kRowsBetweenPolls == 0) control.poll();
    const Flow* flow = &flows[from * size];
    const Distance* distance = &distances[locations[from] * size];
    Sum row = 0;
    for (size_t to = 0; to < size; ++to) row += Sum{flow[to]} * distance[locations[to]];
    total += row;
  }
  return total;
}

Permutation inverse(const Permutation& locations) {
  Permutation facilities(locations.size());
  for (size_t facility = 0; facility < locations.size(); ++facility) {
    facilities[locations[facility]] = facility;
  }
  return facilities;
}

class QuadraticAssignment final : public Instance {
 public:
  explicit QuadraticAssignment(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kFree);
    size_ = in.integer("the number of facilities", 1, kMaxSize);
    flows_.read(in, size_ * size_, "a flow", -kMaxEntry, kMaxEntry);
    distances_.read(in, size_ * size_, "a distance", -kMaxEntry, kMaxEntry);
    in.end_file();
  }

  Outcome check(const Answer& answer, const Control& control) const override {
    const PlainBlanks plain(answer.text);
    if (answer.allow_customary) {
      if (const auto outcome = check_qaplib_solution(plain.text(), control)) return *outcome;
    }
    Scanner in(plain.text(), Layout::kFree);
    return cost(read_permutation(in, 1), control);
  }

 private:
  Permutation read_permutation(Scanner& in, int64_t first) const {
    Permutation locations(size_);
    std::vector<bool> taken(size_);
    for (uint32_t& location : locations) {
      location = in.index("a location", size_, first);
      if (taken[location]) in.fail("location ", location + first, " is given twice");
      taken[location] = true;
    }
    in.end_file();
    return locations;
  }

  Int128 cost(const Permutation& locations, const Control& control) const {
    return std::visit(
        [&](const auto& flows, const auto& distances) {
          return total_cost(flows, distances, locations, control);
        },
        flows_.storage(), distances_.storage());
  }

  // A QAPLIB solution has the size and a cost alone on its first line, and then the permutation.
  // Being two numbers longer, it is never an answer in the task's format. Empty for other files.
  std::optional<Outcome> check_qaplib_solution(const Text& text, const Control& control) const {
    Scanner in(text, Layout::kLines, ",");
    if (!in.next_line() || parse_integer(in.word("")) != size_ || !in.has_token()) return {};
    const std::optional<Int128> stated = parse_integer(in.word(""));
    if (!stated || in.has_token()) return {};

    in.set_layout(Layout::kFree);
    Scanner ahead = in;
    bool counts_from_zero = false;
    for (size_t left = size_; left > 0; --left) {
      if (!ahead.has_token()) return {};
      counts_from_zero |= parse_integer(ahead.word("")) == 0;
    }
    const Permutation locations = read_permutation(in, counts_from_zero ? 0 : 1);
    const Int128 value = cost(locations, control);
    Outcome outcome = value;
    if (value != *stated) {
      const bool inverted = cost(inverse(locations), control) == *stated;
      outcome.reason = concat("the file states ", *stated, ", which is ",
                              inverted ? "the cost of the inverse permutation" : "not its cost");
    }
    return outcome;
  }

  size_t size_;
  IntegerArray flows_;
  IntegerArray distances_;
};

const Registration<QuadraticAssignment> registration("qap-qaplib");

}  // namespace
}  // namespace tcsexam
