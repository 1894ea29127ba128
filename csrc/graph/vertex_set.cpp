#include "graph/vertex_set.h"

#include <algorithm>
#include <bit>

#include "base/plain_blanks.h"
#include "graph/edge_list.h"

namespace tcsexam {

size_t VertexSet::size() const {
  size_t count = 0;
  for (const uint64_t word : words_) count += std::popcount(word);
  return count;
}

std::optional<Vertex> VertexSet::first_missing() const {
  // The last word is never full.
  const auto word = std::ranges::find_if(words_, [](uint64_t bits) { return ~bits != 0; });
  const Vertex vertex = (word - words_.begin()) * kWordBits + std::countr_one(*word);
  return vertex < num_vertices_ ? std::optional(vertex) : std::nullopt;
}

VertexSet read_counted_vertices(const Text& text, Vertex num_vertices) {
  const PlainBlanks plain(text);
  Scanner in(plain.text(), Layout::kLines);
  in.next_line(kComment);
  const char* header = in.position();
  const size_t declared = in.integer("the number of chosen vertices", 0, num_vertices);
  in.end_line();
  VertexSet chosen(num_vertices);
  while (in.next_line(kComment)) {
    chosen.insert(in.index("a vertex", num_vertices));
    in.end_line();
  }
  if (chosen.size() != declared) {
    in.fail_at(header, "found the count ", declared, ", but ", chosen.size(),
               " distinct vertices follow");
  }
  return chosen;
}

std::string list_vertices(std::span<const Vertex> vertices, std::string_view separator) {
  constexpr size_t kMostShown = 12;
  std::string list;
  for (const Vertex vertex : vertices.first(std::min(vertices.size(), kMostShown))) {
    list += concat(list.empty() ? std::string_view() : separator, vertex + 1);
  }
  return vertices.size() > kMostShown ? concat(list, separator, "...") : list;
}

}  // namespace tcsexam
