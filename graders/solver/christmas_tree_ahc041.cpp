// Christmas tree cutting (AtCoder Heuristic Contest 041): a spanning forest of bounded height,
// worth its weights times their depths. One pass over the edge list confirms every parent.
#include <vector>

#include "base/integer_array.h"
#include "base/plain_blanks.h"
#include "base/scanner.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

constexpr int32_t kRoot = -1;

using Parents = std::vector<int32_t>;

// Each climb stops at a vertex of known depth, so the time is linear.
std::vector<int32_t> depths_in_forest(const std::string& file, const Parents& parents) {
  constexpr int32_t kUnknown = -1;
  constexpr int32_t kOnPath = -2;
  std::vector<int32_t> depths(parents.size(), kUnknown);
  std::vector<int32_t> path;
  for (size_t start = 0; start < parents.size(); ++start) {
    int32_t vertex = start;
    for (; vertex != kRoot && depths[vertex] < 0; vertex = parents[vertex]) {
      if (depths[vertex] == kOnPath) reject(file, ": vertex ", vertex, " is its own ancestor");
      depths[vertex] = kOnPath;
      path.push_back(vertex);
    }
    int32_t depth = vertex == kRoot ? 0 : depths[vertex] + 1;
    for (; !path.empty(); path.pop_back()) depths[path.back()] = depth++;
  }
  return depths;
}

class ChristmasTrees final : public Instance {
 public:
  explicit ChristmasTrees(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kFree);
    num_vertices_ = in.integer("the number of vertices", 1, kMaxInt32);
    const int64_t num_edges = in.integer("the number of edges", 0, kMaxInt32);
    greatest_depth_ = in.integer("the greatest depth", 0, kMaxInt64);
    weights_.read(in, num_vertices_, "a weight", 0, kMaxInt32);
    ends_.read(in, 2 * num_edges, "a vertex", 0, num_vertices_ - 1);
    IntegerArray().read(in, 2 * num_vertices_, "a coordinate", kMinInt64, kMaxInt64);
    in.end_file();
  }

  Outcome check(const Answer& answer, const Control&) const override {
    const std::string& file = answer.text.name();
    const Parents parents = read_last_forest(PlainBlanks(answer.text).text());
    std::visit([&](const auto& ends) { require_edges(file, ends, parents); }, ends_.storage());
    const std::vector<int32_t> depths = depths_in_forest(file, parents);
    Int128 total = 1;
    for (size_t vertex = 0; vertex < num_vertices_; ++vertex) {
      if (depths[vertex] > greatest_depth_) {
        reject(file, ": vertex ", vertex, " lies at depth ", depths[vertex], ", wanted at most ",
               greatest_depth_);
      }
      total += (depths[vertex] + 1) * weights_[vertex];
    }
    return total;
  }

 private:
  Parents read_last_forest(const Text& text) const {
    Scanner in(text, Layout::kFree);
    Parents parents(num_vertices_);
    do {
      for (int32_t& parent : parents) parent = in.integer("a parent", kRoot, num_vertices_ - 1);
    } while (in.has_token());
    return parents;
  }

  static void require_edges(const std::string& file, const auto& ends, const Parents& parents) {
    std::vector<uint8_t> joined(parents.size());
    for (size_t position = 0; position < ends.size(); position += 2) {
      const int32_t first = ends[position];
      const int32_t second = ends[position + 1];
      joined[first] |= parents[first] == second;
      joined[second] |= parents[second] == first;
    }
    for (size_t vertex = 0; vertex < parents.size(); ++vertex) {
      if (parents[vertex] == kRoot || joined[vertex]) continue;
      reject(file, ": no edge joins vertex ", vertex, " to its parent ", parents[vertex]);
    }
  }

  size_t num_vertices_;
  int64_t greatest_depth_;
  IntegerArray weights_;
  IntegerArray ends_;  // Two for each edge.
};

const Registration<ChristmasTrees> registration("christmas-tree-ahc041");

}  // namespace
}  // namespace tcsexam
