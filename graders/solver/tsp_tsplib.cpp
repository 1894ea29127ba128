// Travelling salesman. The answer lists each city once, and the value is the closed tour's length.
#include <vector>

#include "base/number_list.h"
#include "grading/grader.h"
#include "tsplib/distances.h"

namespace tcsexam {
namespace {

constexpr char kComment = 'c';

using Tour = BigVector<uint32_t>;

// How another program has written a tour.
struct TourForm {
  size_t num_counts = 0;  // Numbers before the first city.
  bool is_closed = false;
  bool lists_edges = false;
  int64_t first_city = 1;
};

// A closed tour that starts at city n also looks like a count and a tour. Both are the same cycle.
std::optional<TourForm> form_of(const ListShape& list, size_t size) {
  const bool is_counted = list.first[0] == Int128{size};
  TourForm form{.first_city = list.num_zeros > 0 ? 0 : 1};
  if (list.length == size) return form;
  if (list.length == size + 1 && (is_counted || list.first[0] == list.last[1])) {
    form.num_counts = is_counted;
    form.is_closed = !is_counted;
    return form;
  }
  if (list.length == size + 2 && is_counted && list.first[1] == list.last[1]) {
    return TourForm{1, true, false, form.first_city};
  }
  if (list.length == 3 * size + 2 && is_counted && list.first[1] == Int128{size}) {
    return TourForm{2, false, true, 0};
  }
  return std::nullopt;
}

tsplib::File read_cities(const Text& text) {
  tsplib::File file = tsplib::read_file(text);
  file.require_type("TSP", "ATSP");
  if (!file.dimension) reject(file.name, ": found no DIMENSION");
  const bool has_key = file.header.contains("VEHICLES") || file.header.contains("DISTANCE") ||
                       file.header.contains("SERVICE_TIME");
  if (has_key || file.capacity || file.depot || !file.demands.empty()) {
    reject(file.name, ": found the rules of vehicle routing, which this task does not have");
  }
  return file;
}

class TravellingSalesman final : public Instance {
 public:
  explicit TravellingSalesman(const InstanceFiles& files)
      : TravellingSalesman(read_cities(*files[0])) {}

  Outcome check(const Answer& answer, const Control&) const override {
    Scanner in = list_scanner(answer.text, answer.allow_customary);
    in.next_line(kComment);
    if (!answer.allow_customary) {
      Outcome outcome = distances_.closed_walk(read_list(in, {}));
      return outcome.remark(fixed_edges_.empty() ? "" : "the instance's fixed edges play no part");
    }
    if (in.peek() >= 'A' && in.peek() <= 'Z') {
      const std::string_view stated = tsplib::read_tour_header(in, distances_.num_nodes());
      const Tour tour = read_tour(in, {});
      in.next_line(kComment);
      tsplib::read_tour_end(in);
      return measured(tour, answer.text).compare_with_stated(stated);
    }
    try {
      return measured(read_list(in, {}), answer.text);
    } catch (const Rejection&) {
      const std::optional<ListShape> list = shape_of_list(in);
      const std::optional<TourForm> form =
          list ? form_of(*list, distances_.num_nodes()) : std::nullopt;
      if (!form) throw;
      return measured(read_list(in, *form), answer.text).remark(describe(*form));
    }
  }

  std::string_view remark() const override { return distances_.remark(); }

 private:
  explicit TravellingSalesman(tsplib::File file)
      : fixed_edges_(std::move(file.fixed_edges)),
        distances_(file, tsplib::Euclidean::kRootOfSquares) {}

  static std::string describe(const TourForm& form) {
    return concat("read as ", form.num_counts > 0 ? "a count and " : "",
                  form.lists_edges ? "a list of edges"
                  : form.is_closed ? "a closed tour"
                                   : "a tour",
                  ", with cities from ", form.first_city);
  }

  Tour read_list(Scanner in, const TourForm& form) const {
    for (size_t count = 0; count < form.num_counts; ++count) in.word("a count");
    Tour tour = read_tour(in, form);
    if (form.is_closed) in.word("the first city");
    in.next_line(kComment);
    in.end_file();
    return tour;
  }

  Tour read_tour(Scanner& in, const TourForm& form) const {
    const uint32_t size = distances_.num_nodes();
    Tour tour(size);
    std::vector<bool> visited(size);
    uint32_t next = 0;
    for (uint32_t& city : tour) {
      in.next_line(kComment);
      city = in.index("a city", size, form.first_city);
      if (visited[city]) in.fail("city ", city + form.first_city, " is visited twice");
      visited[city] = true;
      if (!form.lists_edges) continue;
      if (&city != tour.data() && city != next) in.fail("the edge before ends at city ", next);
      next = in.index("a city", size, 0);
      in.word("a length");
    }
    if (form.lists_edges && next != tour.front()) in.fail("the last edge ends at city ", next);
    return tour;
  }

  Outcome measured(const Tour& tour, const Text& answer) const {
    std::vector<uint32_t> successors(fixed_edges_.empty() ? 0 : tour.size());
    for (size_t at = 0; at < successors.size(); ++at)
      successors[tour[at]] = tour[(at + 1) % tour.size()];
    for (const auto& [from, to] : fixed_edges_) {
      if (successors[from] == to || successors[to] == from) continue;
      reject(answer.name(), ": the tour lacks the instance's fixed edge ", from + 1, "-", to + 1);
    }
    return distances_.closed_walk(tour);
  }

  std::vector<std::pair<uint32_t, uint32_t>> fixed_edges_;
  tsplib::Distances distances_;
};

const Registration<TravellingSalesman> registration("tsp-tsplib");

}  // namespace
}  // namespace tcsexam
