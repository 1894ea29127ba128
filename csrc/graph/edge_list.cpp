#include "graph/edge_list.h"

#include <algorithm>
#include <vector>

namespace tcsexam {
namespace {

// DIMACS lines that say nothing about adjacency: geometry and parameters.
constexpr std::string_view kOtherDescriptors[] = {"d", "v", "x"};

void skip_other_descriptor(Scanner& in) {
  const auto accept = [&](std::string_view descriptor) { return in.accept(descriptor); };
  if (std::ranges::none_of(kOtherDescriptors, accept)) in.fail_wanting("an edge line, 'e u v'");
  in.skip_line();
}

bool fits_header(const BigVector<Edge>& edges, size_t promised) {
  const auto fits = [=](size_t count) { return count == promised || 2 * count == promised; };
  if (fits(edges.size())) return true;
  std::vector<std::pair<Vertex, Vertex>> pairs;
  for (const auto [first, second] : edges) {
    if (first != second) pairs.emplace_back(std::minmax(first, second));
  }
  if (fits(pairs.size())) return true;
  std::ranges::sort(pairs);
  return fits(std::unique(pairs.begin(), pairs.end()) - pairs.begin());
}

}  // namespace

void open_header(Scanner& in, std::string_view letter, std::string_view format) {
  in.next_line(kComment);
  if (!in.accept(letter)) in.fail_wanting(concat("the header '", letter, " ", format, " ...'"));
  in.expect(format);
}

void end_promised_lines(Scanner& in, char comment, int64_t promised, const char* what) {
  if (in.next_line(comment)) {
    in.fail_wanting(concat("the end of the file after ", promised, " ", what));
  }
}

bool take_edges(const NumberLines& lines, Vertex num_vertices, size_t max_edges,
                BigVector<Edge>& edges) {
  const size_t count = lines.size();
  if (edges.size() + count > max_edges) return false;
  if (!lines.all_have_width(2) || !lines.all_within(1, num_vertices)) return false;
  edges.resize(edges.size() + count);
  const int32_t* number = lines.numbers.data();
  for (Edge& edge : std::span(edges).last(count)) {
    edge = {static_cast<Vertex>(number[0] - 1), static_cast<Vertex>(number[1] - 1)};
    number += 2;
  }
  return true;
}

BigVector<Edge> read_edge_lines(Scanner& in, Vertex num_vertices, size_t num_edges,
                                EdgeNouns nouns) {
  constexpr size_t kLeastLineBytes = 4;
  BigVector<Edge> edges;
  edges.reserve(in.room_for(num_edges, kLeastLineBytes));
  PlainLines plain(in);
  const auto take = [&](const NumberLines& lines) {
    return take_edges(lines, num_vertices, num_edges, edges);
  };
  while (edges.size() < num_edges) {
    next_promised_line(in, kComment, edges.size(), num_edges, nouns.edges);
    if (plain.offer(take)) continue;
    edges.push_back({in.index(nouns.vertex, num_vertices), in.index(nouns.vertex, num_vertices)});
    in.end_line();
  }
  end_promised_lines(in, kComment, num_edges, nouns.edges);
  return edges;
}

EdgeList read_pace_graph(const Text& text, std::string_view format) {
  Scanner in(text, Layout::kLines);
  open_header(in, "p", format);
  const Vertex num_vertices = in.integer("the number of vertices", 0, kMaxVertices);
  const int64_t num_edges = in.integer("the number of edges", 0, kMaxEdges);
  in.end_line();
  return {num_vertices, read_edge_lines(in, num_vertices, num_edges)};
}

EdgeList read_dimacs_graph(const Text& text) {
  constexpr size_t kLeastLineBytes = 6;
  Scanner in(text, Layout::kLines);
  in.next_line(kComment);
  if (!in.accept("p")) in.fail_wanting("the header 'p edge n m'");
  const char* header = in.position();
  in.word("the name of the format");
  const Vertex num_vertices = in.integer("the number of vertices", 0, kMaxVertices);
  const size_t promised = in.integer("the number of edges", 0, 2 * kMaxEdges);
  in.end_line();
  bool has_weights = false;
  const auto pass_weight = [&] {
    in.real("a weight");
    has_weights = true;
  };

  BigVector<Edge> edges;
  edges.reserve(in.room_for(kMaxEdges, kLeastLineBytes));
  PlainLines plain(in, 'e');
  const auto take = [&](const NumberLines& lines) {
    return take_edges(lines, num_vertices, kMaxEdges, edges);
  };
  while (in.next_line(kComment)) {
    if (plain.offer(take)) continue;
    if (in.rest().starts_with("e ")) [[likely]] {
      in.seek(in.position() + 2);
    } else if (in.accept("n")) {
      in.index("a vertex", num_vertices);
      pass_weight();
      in.end_line();
      continue;
    } else if (!in.accept("e")) {
      skip_other_descriptor(in);
      continue;
    }
    edges.push_back({in.index("a vertex", num_vertices), in.index("a vertex", num_vertices)});
    if (in.has_token()) pass_weight();
    in.end_line();
  }
  if (edges.size() > kMaxEdges) in.fail("more edges than the limit of ", kMaxEdges);
  if (!fits_header(edges, promised)) {
    in.fail_at(header, "the header has ", promised, " edges, but ", edges.size(), " follow");
  }
  std::erase_if(edges, [](Edge edge) { return edge.first == edge.second; });
  return {num_vertices, std::move(edges), has_weights};
}

}  // namespace tcsexam
