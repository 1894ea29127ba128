// Maximum cut. The value is defined in floating point: the weights of the cut edges are added as
// doubles in the order of the file, and the sum is rounded to 12 significant digits.
#include <charconv>
#include <cmath>

#include "base/number_list.h"
#include "grading/grader.h"
#include "graph/edge_list.h"

namespace tcsexam {
namespace {

constexpr char kHashComment = '#';
constexpr size_t kLeastLineBytes = 6;

double round_as_printed(double value) {
  constexpr int kDigits = 12;
  char printed[32];
  const char* end =
      std::to_chars(printed, std::end(printed), value, std::chars_format::general, kDigits).ptr;
  std::from_chars(printed, end, value);
  return value;
}

void end_line(Scanner& in) {
  in.peek() == kHashComment ? void(in.skip_line()) : in.end_line();
}

class MaxCut final : public Instance {
 public:
  explicit MaxCut(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kLines);
    in.next_line(kHashComment);
    num_vertices_ = in.integer("the number of vertices", 1, kMaxVertices);
    const size_t num_edges = in.integer("the number of edges", 0, kMaxEdges);
    end_line(in);
    edges_.reserve(in.room_for(num_edges, kLeastLineBytes));
    narrow_weights_.reserve(edges_.capacity());
    PlainLines plain(in);
    const auto take = [&](const NumberLines& lines) { return take_edges(lines, num_edges); };
    while (edges_.size() < num_edges) {
      next_promised_line(in, kHashComment, edges_.size(), num_edges, "edges");
      if (!plain.offer(take)) read_edge(in);
    }
    end_promised_lines(in, kHashComment, num_edges, "edges");
  }

  Outcome check(const Answer& answer, const Control&) const override {
    Scanner in = list_scanner(answer.text, answer.allow_customary);
    BigVector<uint8_t> sides;
    sides.reserve(in.room_for(num_vertices_));
    for (Vertex vertex = 0; vertex < num_vertices_; ++vertex) {
      sides.push_back(in.integer("a vertex's side", 0, 1));
    }
    in.end_file();

    // An uncut edge adds a zero, which changes no sum and spares a branch.
    double cut = 0;
    const Edge* edge = edges_.data();
    const auto add_cut_edges = [&](const auto& weights) {
      for (const double weight : weights) {
        cut += weight * (sides[edge->first] ^ sides[edge->second]);
        ++edge;
      }
    };
    add_cut_edges(narrow_weights_);
    add_cut_edges(wide_weights_);
    return round_as_printed(cut);
  }

 private:
  void read_edge(Scanner& in) {
    const Edge edge{in.index("a vertex", num_vertices_), in.index("a vertex", num_vertices_)};
    if (edge.first == edge.second) in.fail("the edge joins vertex ", edge.first + 1, " to itself");
    const double weight = in.real("a weight");
    total_magnitude_ += std::abs(weight);
    if (std::isinf(total_magnitude_)) in.fail("the weights add up to more than a double holds");
    end_line(in);
    edges_.push_back(edge);
    add_weight(weight);
  }

  // Weights of eight digits are far too small to matter for the total magnitude.
  bool take_edges(const NumberLines& lines, size_t max_edges) {
    constexpr int kWidth = 3;
    const size_t count = lines.size();
    if (edges_.size() + count > max_edges || !lines.all_have_width(kWidth)) return false;
    edges_.resize(edges_.size() + count);
    const int32_t* line = lines.numbers.data();
    bool is_amiss = false;
    for (Edge& edge : std::span(edges_).last(count)) {
      edge = {static_cast<Vertex>(line[0] - 1), static_cast<Vertex>(line[1] - 1)};
      is_amiss |= (std::max(edge.first, edge.second) >= num_vertices_) | (line[0] == line[1]);
      line += kWidth;
    }
    if (is_amiss) {
      edges_.resize(edges_.size() - count);
      return false;
    }
    for (const uint16_t end : lines.ends) add_weight(lines.numbers[end - 1]);
    return true;
  }

  void add_weight(double weight) {
    if (wide_weights_.empty()) {
      const bool in_range = std::abs(weight) <= std::numeric_limits<float>::max();
      if (in_range && static_cast<float>(weight) == weight) {
        narrow_weights_.push_back(weight);
        return;
      }
      wide_weights_.reserve(edges_.capacity());
    }
    wide_weights_.push_back(weight);
  }

  Vertex num_vertices_;
  double total_magnitude_ = 0;
  BigVector<Edge> edges_;
  // The weights up to the first that a float cannot hold exactly, and those from there on.
  BigVector<float> narrow_weights_;
  BigVector<double> wide_weights_;
};

const Registration<MaxCut> registration("maxcut-mqlib");

}  // namespace
}  // namespace tcsexam
