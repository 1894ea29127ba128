// Capacitated vehicle routing. The routes are joined into one closed walk that returns to the depot
// between them, and the value is its length.
#include <algorithm>
#include <vector>

#include "base/letters.h"
#include "base/plain_blanks.h"
#include "base/scanner.h"
#include "base/wording.h"
#include "grading/grader.h"
#include "tsplib/distances.h"

namespace tcsexam {
namespace {

// Keys of CVRPLIB that limit a route's duration, which this problem does not.
constexpr const char* kForeignKeys[] = {"DISTANCE", "SERVICE_TIME"};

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

struct Fleet {
  int64_t size;
  const char* source;
};

Fleet fleet_of(const tsplib::File& file) {
  const Fleet named{fleet_in_name(file.word("NAME")), "the -k in the instance's NAME"};
  if (!file.header.contains("VEHICLES")) return named;
  const std::optional<Int128> stated = parse_whole_real(file.word("VEHICLES"));
  if (stated < 1)
    reject(file.name, ": VEHICLES is ", quote(file.word("VEHICLES")),
           ", wanted a positive integer");
  return *stated <= named.size ? Fleet{static_cast<int64_t>(*stated), "the instance's VEHICLES"}
                               : named;
}

struct Problem {
  int64_t capacity;
  Fleet fleet;
  uint32_t depot;
  BigVector<int64_t> demands;
  tsplib::Distances distances;
};

Problem read_problem(const Text& text) {
  tsplib::File file = tsplib::read_file(text);
  if (!file.capacity) reject(file.name, ": found no CAPACITY");
  if (!file.depot) reject(file.name, ": found no depot, wanted one in a DEPOT_SECTION");
  for (const char* key : kForeignKeys) {
    if (file.header.contains(key) && parse_real(file.word(key)) != 0) {
      reject(file.name, ": found ", key, ", but this task has no limit on a route's duration");
    }
  }
  file.require_type("CVRP", "ACVRP");
  if (file.demands.empty()) reject(file.name, ": found no DEMAND_SECTION");
  if (!file.fixed_edges.empty())
    reject(file.name, ": found fixed edges, which this task does not have");
  return {*file.capacity, fleet_of(file), *file.depot, std::move(file.demands),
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
    ++num_routes_;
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

  Int128 finish() {
    if (walk_.size() - num_routes_ != served_.size() - 1) {
      served_[problem_.depot] = true;
      const auto missed = std::find(served_.begin(), served_.end(), false) - served_.begin();
      reject(in_.text().name(), ": no route serves node ", missed + 1);
    }
    if (walk_.empty()) reject(in_.text().name(), ": found no route");
    const Int128 cost = problem_.distances.closed_walk(walk_);
    if (num_routes_ > problem_.fleet.size) {
      reject(in_.text().name(), ": found ", num_routes_, " routes, which cost ", cost,
             ", but the fleet has only ", counted(problem_.fleet.size, "vehicle"), ", by ",
             problem_.fleet.source);
    }
    return cost;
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
    if (answer.allow_customary && pass_titles(customary)) return read_cvrplib_solution(customary);
    Scanner in(plain.text(), Layout::kFree);
    return read_counted_routes(in);
  }

  std::string_view remark() const override { return problem_.distances.remark(); }

 private:
  static bool at_route(Scanner& in) { return equal_in_any_case(in.peek_token(), "Route"); }

  // Whether a route follows lines that begin with words.
  static bool pass_titles(Scanner& in) {
    while (in.next_line() && !is_digit(in.peek()) && !at_route(in)) in.skip_line();
    return at_route(in);
  }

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

  // Lines of `Route #1: 4 2 7`, and remarks such as the cost. Customer k is node k + 1, which has
  // one meaning only if the depot is node 1.
  Outcome read_cvrplib_solution(Scanner& in) const {
    if (problem_.depot != 0) {
      in.fail("a CVRPLIB solution needs the depot to be node 1, but it is node ",
              problem_.depot + 1, "; give the routes in the task's own format");
    }
    Routes routes(problem_, in);
    std::string_view stated;
    while (in.next_line()) {
      if (!at_route(in)) {
        read_remark(in, stated);
        continue;
      }
      in.word("'Route'");
      in.integer("a route's number", 0, kMaxInt64);
      if (in.has_token()) routes.begin_route();  // Or else the vehicle is idle.
      while (in.has_token())
        routes.visit(in.integer("a customer", 1, problem_.distances.num_nodes() - 1));
    }
    Outcome outcome = routes.finish();
    outcome.compare_with_stated(stated);
    const bool is_unrounded = parse_real(stated) && !parse_whole_real(stated);
    return outcome.remark(is_unrounded ? "this task rounds each distance" : "");
  }

  // `Cost 48`, `Time 0.1` or any `Key: value`, but not a route whose first word has a slip in it.
  static void read_remark(Scanner& in, std::string_view& stated_cost) {
    const std::string_view line = Scanner(in).skip_line();
    const std::string key = to_upper(in.peek_token());
    const size_t colon = line.find(':');
    const bool is_pair = colon != line.npos && line.find_first_of("0123456789") > colon;
    if (key != "COST" && key != "TIME" && key != "EOF" && !is_pair)
      in.fail_wanting("'Route' or 'Cost'");
    in.word("a key");
    if (key == "COST") stated_cost = in.peek_token();
    in.skip_line();
  }

  Problem problem_;
};

const Registration<VehicleRouting> registration("cvrp-cvrplib");

}  // namespace
}  // namespace tcsexam
