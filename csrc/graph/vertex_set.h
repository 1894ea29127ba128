// A set of vertices at one bit each, and readers of the files that list one.
//
// A header can declare far more vertices than a file uses. So a set starts as pages of zeros that
// the system has not yet supplied, and only those with members are ever written.
#pragma once

#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/big_vector.h"
#include "base/scanner.h"
#include "graph/edge.h"

namespace tcsexam {

class VertexSet {
 public:
  explicit VertexSet(Vertex num_vertices);
  VertexSet(const VertexSet& other);
  VertexSet(VertexSet&&) = default;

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

  struct Free {
    void operator()(uint64_t* words) const { std::free(words); }
  };

  size_t num_words() const { return num_vertices_ / kWordBits + 1; }
  std::span<const uint64_t> words() const { return {words_.get(), num_words()}; }

  Vertex num_vertices_;
  std::unique_ptr<uint64_t[], Free> words_;
};

// The answer format of PACE 2025: the number of distinct vertices, then one vertex to a line.
VertexSet read_counted_vertices(const Text& text, Vertex num_vertices);

// The first few vertices, as a message gives them.
std::string list_vertices(std::span<const Vertex> vertices, std::string_view separator);

}  // namespace tcsexam
