// Tabu search: adds a vertex where one fits, and else swaps one in for the only member that it
// misses. A vertex that has left stays out for a few steps.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr long long kMaxWork = 1'000'000;
long long work = 0;

bool has_work_left() {
  return work < kMaxWork;
}

std::mt19937 random_bits;

int random_below(size_t bound) {
  return static_cast<int>(random_bits() * static_cast<unsigned long long>(bound) >> 32);
}

using Graph = std::vector<std::vector<int>>;

// Each list of neighbours is sorted, and has no loop or repeat.
Graph read_graph() {
  Graph graph;
  for (std::string line; std::getline(std::cin, line);) {
    const size_t start = line.find_first_not_of(" \t"), digits = line.find_first_of("0123456789");
    if (digits == line.npos || line[start] == 'c') continue;
    char* rest = line.data() + digits;
    const int first = std::strtol(rest, &rest, 10) - 1, second = std::strtol(rest, &rest, 10) - 1;
    if (line[start] == 'p') graph.resize(first + 1);
    if (line[start] != 'e' || first == second) continue;
    graph[first].push_back(second);
    graph[second].push_back(first);
  }
  for (auto& neighbours : graph) {
    std::sort(neighbours.begin(), neighbours.end());
    neighbours.erase(std::unique(neighbours.begin(), neighbours.end()), neighbours.end());
  }
  return graph;
}

std::vector<int> search(const Graph& graph) {
  constexpr int kTenure = 7;
  constexpr int kStepsPerKick = 300;
  constexpr long long kMember = 1LL << 62;
  std::vector<int> clique, best, adjacent(graph.size()), candidates[2];
  std::vector<long long> barred_until(graph.size());
  for (long long step = 1;; ++step) {
    for (auto& each : candidates) each.clear();
    for (size_t vertex = 0; vertex < graph.size(); ++vertex) {
      const size_t missed = clique.size() - adjacent[vertex];
      if (missed < 2 && barred_until[vertex] < step) candidates[missed].push_back(vertex);
    }
    work += graph.size();
    if (candidates[0].empty() && (!has_work_left() || best.size() == graph.size())) return best;
    const auto& choice = candidates[candidates[0].empty()];
    const bool kicks = choice.empty() || step % kStepsPerKick == 0;
    const int added = kicks ? random_below(graph.size()) : choice[random_below(choice.size())];
    if (barred_until[added] == kMember) continue;
    const auto& own = graph[added];
    std::erase_if(clique, [&](int member) {
      if (std::binary_search(own.begin(), own.end(), member)) return false;
      for (const int other : graph[member]) --adjacent[other];
      barred_until[member] = step + kTenure + random_below(kTenure);
      return true;
    });
    for (const int other : own) ++adjacent[other];
    barred_until[added] = kMember;
    clique.push_back(added);
    if (clique.size() > best.size()) best = clique;
  }
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  const std::vector<int> clique = search(read_graph());
  std::cout << clique.size() << '\n';
  for (const int vertex : clique) std::cout << vertex + 1 << '\n';
}
