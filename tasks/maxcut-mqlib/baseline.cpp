// Iterated local search: flips a short random walk of vertices, moves single vertices for as long
// as that gains weight, and takes it all back if the cut has become lighter.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr long long kMaxWork = 3'000'000;
long long work = 0;

bool has_work_left() {
  return work < kMaxWork;
}

std::mt19937 random_bits;

int random_below(size_t bound) {
  return static_cast<int>(random_bits() * static_cast<unsigned long long>(bound) >> 32);
}

struct Cut {
  struct Edge {
    int other;
    double weight;
  };

  void flip(int vertex) {
    weight += gains[vertex];
    gains[vertex] = -gains[vertex];
    sides[vertex] ^= 1;
    for (const Edge& edge : edges[vertex]) {
      gains[edge.other] += sides[edge.other] == sides[vertex] ? 2 * edge.weight : -2 * edge.weight;
    }
    work += 1 + edges[vertex].size();
  }

  std::vector<std::vector<Edge>> edges;
  std::vector<double> gains;
  std::vector<char> sides;
  double weight = 0;
  double least_gain = 0;  // Anything less may be an error of rounding.
};

Cut read_graph() {
  Cut cut;
  bool has_header = false;
  for (std::string line; std::getline(std::cin, line);) {
    char* rest = line.data();
    const long first = std::strtol(rest, &rest, 10) - 1;
    if (rest == line.data()) continue;
    if (!std::exchange(has_header, true)) {
      cut.edges.resize(first + 1);
      cut.gains.resize(first + 1);
      cut.sides.resize(first + 1);
      continue;
    }
    const long second = std::strtol(rest, &rest, 10) - 1;
    const double weight = std::strtod(rest, nullptr);
    for (const auto& [from, to] : {std::pair(first, second), std::pair(second, first)}) {
      cut.edges[from].push_back({static_cast<int>(to), weight});
      cut.gains[from] += weight;
    }
    cut.least_gain = std::max(cut.least_gain, 1e-10 * std::abs(weight));
  }
  return cut;
}

void search(Cut& cut) {
  constexpr int kLongestWalk = 12;
  std::vector<int> pending(cut.sides.size()), flipped;
  for (size_t vertex = 0; vertex < pending.size(); ++vertex) pending[vertex] = vertex;
  const auto flip = [&](int vertex) {
    cut.flip(vertex);
    flipped.push_back(vertex);
    for (const auto& edge : cut.edges[vertex]) {
      if (cut.gains[edge.other] > cut.least_gain) pending.push_back(edge.other);
    }
  };
  for (double best = -INFINITY;;) {
    while (!pending.empty()) {
      std::swap(pending[random_below(pending.size())], pending.back());
      const int vertex = pending.back();
      pending.pop_back();
      if (cut.gains[vertex] > cut.least_gain) flip(vertex);
    }
    if (cut.weight < best - cut.least_gain) {
      for (const int vertex : flipped) cut.flip(vertex);
    }
    best = cut.weight;
    if (!has_work_left() || cut.sides.empty()) return;
    flipped.clear();
    int vertex = random_below(cut.sides.size());
    for (int steps = 1 + random_below(kLongestWalk); steps > 0; --steps) {
      flip(vertex);
      pending.push_back(vertex);
      if (cut.edges[vertex].empty()) break;
      vertex = cut.edges[vertex][random_below(cut.edges[vertex].size())].other;
    }
  }
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  Cut cut = read_graph();
  search(cut);
  for (const int side : cut.sides) std::cout << side << '\n';
}
