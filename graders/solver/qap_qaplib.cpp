// Quadratic assignment: the sum of flow(i, j) * distance(p(i), p(j)) over all ordered pairs.
//
// With the limits below, the total stays under 2^126. Rows of narrow numbers are summed in 64 bits.
#include <optional>
#include <type_traits>
#include <vector>

#include "base/integer_array.h"
#include "base/number_list.h"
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
    const Scanner after_size = in;
    try {
      read_matrices(in);
    } catch (const Rejection&) {
      // Some copies of QAPLIB have the optimum, or two bounds, beside the size.
      Scanner rest = after_size;
      rest.set_layout(Layout::kLines);
      size_t num_stated = 0;
      for (; rest.has_token() && parse_integer(rest.peek_token()); ++num_stated)
        rest.word("a cost");
      const std::optional<ListShape> list = shape_of_list(rest);
      if (num_stated > 2 || !list || list->length != 2 * size_ * size_) throw;
      without_stated_ = concat(size_, rest.rest());
      rest.set_layout(Layout::kFree);
      read_matrices(rest);
    }
  }

  Outcome check(const Answer& answer, const Control& control) const override {
    const PlainBlanks plain(answer.text);
    const Scanner in = list_scanner(plain.text(), answer.allow_customary);
    try {
      return cost(read_permutation(in, 1), control);
    } catch (const Rejection&) {
      const std::optional<ListShape> list =
          answer.allow_customary ? shape_of_list(in) : std::nullopt;
      if (!list) throw;
      if (list->length == size_ + 2 && list->first[0] == Int128{size_})
        return check_qaplib_solution(in, *list, control);
      if (list->length != size_ || list->num_zeros == 0) throw;
      return Outcome(cost(read_permutation(in, 0), control)).remark("read as locations from 0");
    }
  }

  std::optional<std::string> for_solver() const override { return without_stated_; }

  std::string_view remark() const override {
    return without_stated_
               ? "what follows the size on the instance's first line was read as a known cost"
               : "";
  }

 private:
  void read_matrices(Scanner& in) {
    flows_ = distances_ = {};
    flows_.read(in, size_ * size_, "a flow", -kMaxEntry, kMaxEntry);
    distances_.read(in, size_ * size_, "a distance", -kMaxEntry, kMaxEntry);
    in.end_file();
  }

  Permutation read_permutation(Scanner in, int64_t first) const {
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

  // A QAPLIB solution has the size and a cost, and then the permutation.
  Outcome check_qaplib_solution(Scanner in, const ListShape& list, const Control& control) const {
    in.word("the size");
    in.word("the cost");
    const Int128 stated = list.first[1];
    const bool counts_from_zero = list.num_zeros > (stated == 0);
    const Permutation locations = read_permutation(in, counts_from_zero ? 0 : 1);
    const Int128 value = cost(locations, control);
    Outcome outcome = value;
    if (value != stated) {
      const bool inverted = cost(inverse(locations), control) == stated;
      outcome.reason = concat("the file states ", stated, ", which is ",
                              inverted ? "the cost of the inverse permutation" : "not its cost");
    }
    return outcome;
  }

  size_t size_;
  IntegerArray flows_;
  IntegerArray distances_;
  std::optional<std::string> without_stated_;
};

const Registration<QuadraticAssignment> registration("qap-qaplib");

}  // namespace
}  // namespace tcsexam
