// Travelling salesman. The answer lists each city once, and the value is the closed tour's length.
#include <vector>

#include "base/scanner.h"
#include "grading/grader.h"
#include "tsplib/distances.h"

namespace tcsexam {
namespace {

constexpr char kComment = 'c';

tsplib::Distances read_cities(const Text& text) {
  tsplib::File file = tsplib::read_file(text);
  if (!file.dimension) reject(file.name, ": found no DIMENSION");
  if (file.num_nodes != *file.dimension) {
    reject(file.name, ": NODE_COORD_SECTION lists ", file.num_nodes, " nodes, wanted the ",
           *file.dimension, " of DIMENSION");
  }
  return {file, tsplib::Euclidean::kRootOfSquares};
}

class TravellingSalesman final : public Instance {
 public:
  explicit TravellingSalesman(const InstanceFiles& files) : distances_(read_cities(*files[0])) {}

  Outcome check(const Answer& answer, const Control&) const override {
    Scanner in(answer.text, Layout::kFree);
    in.next_line(kComment);
    const bool has_header = answer.allow_customary && in.peek() >= 'A' && in.peek() <= 'Z';
    if (has_header) tsplib::read_tour_header(in, distances_.num_nodes());
    const BigVector<uint32_t> tour = read_tour(in);
    in.next_line(kComment);
    if (has_header) {
      tsplib::read_tour_end(in);
    } else {
      in.end_file();
    }
    return distances_.closed_walk(tour);
  }

 private:
  BigVector<uint32_t> read_tour(Scanner& in) const {
    BigVector<uint32_t> tour(distances_.num_nodes());
    std::vector<bool> visited(tour.size());
    for (uint32_t& city : tour) {
      in.next_line(kComment);
      city = in.index("a city", distances_.num_nodes());
      if (visited[city]) in.fail("city ", city + 1, " is visited twice");
      visited[city] = true;
    }
    return tour;
  }

  tsplib::Distances distances_;
};

const Registration<TravellingSalesman> registration("tsp-tsplib");

}  // namespace
}  // namespace tcsexam
