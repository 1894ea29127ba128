// TSPLIB files (Reinelt, 1991), which CVRPLIB uses too: lines of `KEY : value`, and data sections.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/scanner.h"
#include "tsplib/matrix.h"

namespace tcsexam::tsplib {

// No coordinate or demand is larger, so that every distance fits into 64 bits.
constexpr double kMaxMagnitude = 1e15;

struct Point {
  double x;
  double y;
};

// Nodes are counted from 0. Every node has at most one point and one demand.
struct File {
  // The first word of a key's value; empty if the key is absent.
  std::string_view word(const std::string& key) const;

  // Rejects a TYPE that is given and is none of these.
  void require_type(std::string_view symmetric, std::string_view asymmetric) const;

  std::string name;  // Of the file, for messages.
  std::map<std::string, std::string> header;
  std::optional<uint32_t> dimension;
  std::optional<int64_t> capacity;
  BigVector<Point> points;
  std::optional<Matrix> matrix;
  BigVector<int64_t> demands;  // Empty, or one for each node. Only the depot's may be left out.
  std::optional<uint32_t> depot;
  std::vector<std::pair<uint32_t, uint32_t>> fixed_edges;
  uint32_t num_nodes = 0;  // As many as the points or the matrix show; never DIMENSION alone.
};

// A keyword or section that is not known is rejected, since it may state a rule.
File read_file(const Text& text);

// Passes the header of a TOUR file, up to its first node. Returns the length that a comment states.
std::string_view read_tour_header(Scanner& in, uint32_t num_nodes);
// Requires that only its end marks remain.
void read_tour_end(Scanner& in);

}  // namespace tcsexam::tsplib
