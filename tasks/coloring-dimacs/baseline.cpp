// Colours greedily by falling degree, and then takes one colour after another away, mending the
// conflicts by tabu search (Hertz and de Werra's TabuCol).
#include <algorithm>
#include <climits>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr long long kMaxWork = 20'000'000;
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

using Colouring = std::vector<int>;

Colouring greedy_colouring(const Graph& graph) {
  std::vector<int> order(graph.size()), seen_by(graph.size() + 1, -1);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return graph[a].size() > graph[b].size(); });
  Colouring colours(graph.size(), graph.size());
  for (const int vertex : order) {
    for (const int other : graph[vertex]) seen_by[colours[other]] = vertex;
    for (colours[vertex] = 0; seen_by[colours[vertex]] == vertex;) ++colours[vertex];
  }
  return colours;
}

// Returns the number of conflicts that are left.
int mend(const Graph& graph, Colouring& colours, size_t count, long long max_steps = LLONG_MAX) {
  std::vector<int> around(graph.size() * count);
  std::vector<long long> barred_until(around.size());
  int conflicts = 0;
  for (size_t vertex = 0; vertex < graph.size(); ++vertex) {
    for (const int other : graph[vertex]) ++around[vertex * count + colours[other]];
    conflicts += around[vertex * count + colours[vertex]];
    work += graph[vertex].size() + count;
  }
  conflicts /= 2;
  for (long long step = 1; conflicts > 0 && step < max_steps && has_work_left(); ++step) {
    int best_change = INT_MAX, ties = 0, num_conflicting = 0;
    size_t best = 0;
    for (size_t vertex = 0; vertex < graph.size(); ++vertex) {
      const size_t own = vertex * count + colours[vertex];
      if (around[own] == 0) continue;
      ++num_conflicting;
      for (size_t move = vertex * count; move < (vertex + 1) * count; ++move) {
        const int change = around[move] - around[own];
        if (change > best_change || move == own || barred_until[move] > step) continue;
        ties = change < best_change ? 1 : ties + 1;
        best_change = change;
        if (random_below(ties) == 0) best = move;
      }
    }
    work += graph.size() + num_conflicting * count;
    if (ties == 0) continue;
    const int vertex = best / count, old = std::exchange(colours[vertex], best % count);
    for (const int other : graph[vertex]) {
      --around[other * count + old];
      ++around[other * count + colours[vertex]];
    }
    barred_until[vertex * count + old] = step + 2 + random_below(10) + num_conflicting * 3 / 5;
    conflicts += best_change;
  }
  return conflicts;
}

// The highest colour goes.
Colouring with_fewer(Colouring colours, int count) {
  for (int& colour : colours) {
    if (colour >= count) colour = random_below(count);
  }
  return colours;
}

void search(const Graph& graph, Colouring& best) {
  constexpr size_t kMaxCells = 50'000'000;
  for (int count = *std::max_element(best.begin(), best.end()); count > 1; --count) {
    Colouring colours = with_fewer(best, count);
    if (graph.size() * count > kMaxCells || mend(graph, colours, count) > 0) return;
    best = colours;
  }
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  const Graph graph = read_graph();
  Colouring colours = greedy_colouring(graph);
  search(graph, colours);
  std::cout << *std::max_element(colours.begin(), colours.end()) + 1 << '\n';
  for (const int colour : colours) std::cout << colour + 1 << '\n';
}
