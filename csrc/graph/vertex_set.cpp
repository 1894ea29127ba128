#include "graph/vertex_set.h"

#include <algorithm>
#include <bit>

#include "base/plain_blanks.h"
#include "graph/edge_list.h"

namespace tcsexam {

VertexSet::VertexSet(Vertex num_vertices)
    : num_vertices_(num_vertices),
      words_(static_cast<uint64_t*>(std::calloc(num_words(), sizeof(uint64_t)))) {
  if (!words_) throw std::bad_alloc();
}

VertexSet::VertexSet(const VertexSet& other) : VertexSet(other.num_vertices_) {
  for (size_t index = 0; index < num_words(); ++index) {
    if (other.words_[index] != 0) words_[index] = other.words_[index];
  }
}

size_t VertexSet::size() const {
  size_t count = 0;
  for (const uint64_t word : words()) count += std::popcount(word);
  return count;
}

std::optional<Vertex> VertexSet::first_missing() const {
  // The last word is never full.
  const auto word = std::ranges::find_if(words(), [](uint64_t bits) { return ~bits != 0; });
  const Vertex vertex = (word - words().begin()) * kWordBits + std::countr_one(*word);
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
  constexpr size_t kMaxShown = 12;
  std::string list;
  for (const Vertex vertex : vertices.first(std::min(vertices.size(), kMaxShown))) {
    list += concat(list.empty() ? std::string_view() : separator, vertex + 1);
  }
  return vertices.size() > kMaxShown ? concat(list, separator, "...") : list;
}

}  // namespace tcsexam
