// Capacitated vehicle routing. The routes are joined into one closed walk that returns to the depot
// between them, and the value is its length.
#include <algorithm>
#include <vector>

#include "base/plain_blanks.h"
#include "base/scanner.h"
#include "grading/grader.h"
#include "tsplib/distances.h"

namespace tcsexam {
namespace {

// Keys of CVRPLIB that limit a route's duration, which this problem does not.
constexpr const char* kForeignKeys[] = {"DISTANCE", "SERVICE_TIME"};
// What the lines of a CVRPLIB solution begin with that are not routes.
constexpr std::string_view kRemarks[] = {"Cost", "cost", "Time", "time"};

// A name such as X-n101-k25 ends in the most routes allowed.
int64_t fleet_in_name(std::string_view name) {
  constexpr std::string_view kMark = "-k";
  const size_t mark = name.rfind(kMark);
  if (mark == name.npos) return kMaxInt64;
  const std::string_view digits = name.substr(mark + kMark.size());
  if (digits.find_first_not_of("0123456789") != digits.npos) return kMaxInt64;
  const Int128 fleet = parse_integer(digits).value_or(0);
  return fleet > 0 && fleet < kMaxInt64 ? static_cast<int64_t>(fleet) : kMaxInt64;
}

struct Problem {
  int64_t capacity;
  int64_t fleet;
  uint32_t depot;
  BigVector<int64_t> demands;
  tsplib::Distances distances;
};

Problem read_problem(const Text& text) {
  tsplib::File file = tsplib::read_file(text);
  if (!file.capacity) reject(file.name, ": found no CAPACITY");
  if (!file.depot) reject(file.name, ": found no depot, wanted one in a DEPOT_SECTION");
  for (const char* key : kForeignKeys) {
    if (parse_real(file.word(key)).value_or(0) != 0) {
      reject(file.name, ": found ", key, ", but this task has no limit on a route's duration");
    }
  }
  file.demands.resize(file.num_nodes, 0);
  return {*file.capacity, fleet_in_name(file.word("NAME")), *file.depot, std::move(file.demands),
          tsplib::Distances(file, tsplib::Euclidean::kHypot)};
}

// Enforces the rules while an answer is read, in either format.
class Routes {
 public:
  Routes(const Problem& problem, const Scanner& in)
      : problem_(problem), in_(in), served_(problem.demands.size()) {
    walk_.reserve(2 * served_.size());
  }

  // Requires that a visit follows.
  void begin_route() {
    if (++num_routes_ > problem_.fleet) {
      in_.fail("found route ", num_routes_, ", but the fleet has only ", problem_.fleet,
               " vehicle(s)");
    }
    walk_.push_back(problem_.depot);
    room_ = problem_.capacity;
  }

  void visit(uint32_t node) {
    if (node == problem_.depot)
      in_.fail("route ", num_routes_, " lists the depot, node ", node + 1);
    if (served_[node]) in_.fail("node ", node + 1, " is served twice");
    served_[node] = true;
    room_ -= problem_.demands[node];
    if (room_ < 0) {
      in_.fail("node ", node + 1, " brings route ", num_routes_, " to ",
               Int128{problem_.capacity} - room_, ", above the capacity of ", problem_.capacity);
    }
    walk_.push_back(node);
  }

  // Requires at least one route.
  Int128 finish() {
    if (walk_.size() - num_routes_ != served_.size() - 1) {
      served_[problem_.depot] = true;
      const auto missed = std::find(served_.begin(), served_.end(), false) - served_.begin();
      reject(in_.text().name(), ": no route serves node ", missed + 1);
    }
    return problem_.distances.closed_walk(walk_);
  }

 private:
  const Problem& problem_;
  const Scanner& in_;
  std::vector<bool> served_;
  BigVector<uint32_t> walk_;
  int64_t num_routes_ = 0;
  int64_t room_ = 0;
};

class VehicleRouting final : public Instance {
 public:
  explicit VehicleRouting(const InstanceFiles& files) : problem_(read_problem(*files[0])) {}

  Outcome check(const Answer& answer, const Control&) const override {
    const PlainBlanks plain(answer.text);
    Scanner customary(plain.text(), Layout::kLines, "#:");
    if (answer.allow_customary && customary.next_line() && customary.accept("Route")) {
      return read_cvrplib_solution(customary);
    }
    Scanner in(plain.text(), Layout::kFree);
    return read_counted_routes(in);
  }

 private:
  Int128 read_counted_routes(Scanner& in) const {
    const uint32_t num_nodes = problem_.distances.num_nodes();
    Routes routes(problem_, in);
    for (int64_t left = in.integer("the number of routes", 1, num_nodes); left > 0; --left) {
      const int64_t length = in.integer("a route's number of customers", 1, num_nodes);
      routes.begin_route();
      for (int64_t stop = 0; stop < length; ++stop) routes.visit(in.index("a node", num_nodes));
    }
    in.end_file();
    return routes.finish();
  }

  // Lines of `Route #1: 4 2 7`, of which the first word has been read, and remarks such as the
  // cost. Customer k is node k + 1, which has one meaning only if the depot is node 1.
  Int128 read_cvrplib_solution(Scanner& in) const {
    if (problem_.depot != 0) {
      in.fail("a CVRPLIB solution needs the depot to be node 1, but it is node ",
              problem_.depot + 1, "; give the routes in the task's own format");
    }
    Routes routes(problem_, in);
    do {
      in.integer("a route's number", 0, kMaxInt64);
      routes.begin_route();
      do {
        routes.visit(in.integer("a customer", 1, problem_.distances.num_nodes() - 1));
      } while (in.has_token());
    } while (pass_to_next_route(in));
    return routes.finish();
  }

  static bool pass_to_next_route(Scanner& in) {
    while (in.next_line()) {
      if (in.accept("Route")) return true;
      const auto accept = [&](std::string_view word) { return in.accept(word); };
      if (std::ranges::none_of(kRemarks, accept)) in.fail_wanting("'Route' or 'Cost'");
      in.skip_line();
    }
    return false;
  }

  Problem problem_;
};

const Registration<VehicleRouting> registration("cvrp-cvrplib");

}  // namespace
}  // namespace tcsexam
