// Vertices, edges and the limits on their numbers. Vertices count from 0 here, and from 1 in files
// and messages.
#pragma once

#include <cstdint>

namespace tcsexam {

using Vertex = uint32_t;

// Isolated vertices take no room in a file, so only this limit bounds what a header can ask for.
constexpr int64_t kMaxVertices = 100'000'000;
// Both directions of so many edges can still be numbered in 32 bits.
constexpr int64_t kMaxEdges = 2'000'000'000;
constexpr Vertex kNoVertex = ~Vertex{0};

struct Edge {
  Vertex first;
  Vertex second;
};

}  // namespace tcsexam
