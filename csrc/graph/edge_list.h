// Reads graphs that are written one edge to a line.
#pragma once

#include <string_view>

#include "base/big_vector.h"
#include "base/plain_lines.h"
#include "base/scanner.h"
#include "graph/edge.h"

namespace tcsexam {

struct EdgeList {
  Vertex num_vertices = 0;
  BigVector<Edge> edges;     // In the order of the file.
  bool has_weights = false;  // They are not kept.

  std::string_view remark() const {
    return has_weights ? "the instance's weights play no part" : "";
  }
};

// Lines that start with this are comments, in PACE and DIMACS files alike.
constexpr char kComment = 'c';

// Passes comments, the letter that opens a header line, and the word that names the format.
void open_header(Scanner& in, std::string_view letter, std::string_view format);

// Moves to the next line that is no comment. The file must hold one: the header has promised
// `promised` of `what`, and `found` have been read.
inline void next_promised_line(Scanner& in, char comment, int64_t found, int64_t promised,
                               const char* what) {
  if (!in.next_line(comment)) in.fail_wanting(concat(promised, " ", what, ", not ", found));
}

// Requires that only comments follow the last of the lines that the header has promised.
void end_promised_lines(Scanner& in, char comment, int64_t promised, const char* what);

// Appends the lines as edges if each has two vertices and no more than `max_edges` result.
bool take_edges(const NumberLines& lines, Vertex num_vertices, size_t max_edges,
                BigVector<Edge>& edges);

// What messages call one vertex of a graph, and its edges.
struct EdgeNouns {
  const char* vertex = "a vertex";
  const char* edges = "edges";
};

// The rest of a PACE file, which must be `num_edges` lines `u v`.
BigVector<Edge> read_edge_lines(Scanner& in, Vertex num_vertices, size_t num_edges,
                                EdgeNouns nouns = {});

// `p FORMAT n m`, then m lines `u v`. Loops and repeated edges are kept.
EdgeList read_pace_graph(const Text& text, std::string_view format);

// `p WORD n m`, then lines `e u v`. Files in use count an edge once or twice in m, and list it once
// or twice, so each of those passes. Loops are dropped and repeated edges are kept.
EdgeList read_dimacs_graph(const Text& text);

}  // namespace tcsexam
