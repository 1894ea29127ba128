// A set of vertices at one bit each, and readers of the files that list one.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/big_vector.h"
#include "base/scanner.h"
#include "graph/edge.h"

namespace tcsexam {

class VertexSet {
 public:
  explicit VertexSet(Vertex num_vertices)
      : num_vertices_(num_vertices), words_(num_vertices / kWordBits + 1, 0) {}

  bool contains(Vertex vertex) const { return words_[vertex / kWordBits] & bit(vertex); }
  // Returns whether the vertex is new.
  bool insert(Vertex vertex) {
    const bool is_new = !contains(vertex);
    words_[vertex / kWordBits] |= bit(vertex);
    return is_new;
  }
  // Without a branch, for conditions that cannot be predicted.
  void insert_if(bool condition, Vertex vertex) {
    words_[vertex / kWordBits] |= uint64_t{condition} << vertex % kWordBits;
  }
  void erase(Vertex vertex) { words_[vertex / kWordBits] &= ~bit(vertex); }

  size_t size() const;
  std::optional<Vertex> first_missing() const;

 private:
  static constexpr Vertex kWordBits = 64;
  static uint64_t bit(Vertex vertex) { return uint64_t{1} << vertex % kWordBits; }

  Vertex num_vertices_;
  BigVector<uint64_t> words_;
};

// The answer format of PACE 2025: the number of distinct vertices, then one vertex to a line.
VertexSet read_counted_vertices(const Text& text, Vertex num_vertices);

// The first few vertices, as a message gives them.
std::string list_vertices(std::span<const Vertex> vertices, std::string_view separator);

}  // namespace tcsexam
