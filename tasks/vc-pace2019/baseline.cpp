// Local search on the vertices outside the cover, which are an independent set. A random vertex
// enters it if at most one neighbour has to leave, and now and then if two have to.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr long long kMaxWork = 300'000;
long long work = 0;

bool has_work_left() {
  return work < kMaxWork;
}

std::mt19937 random_bits;

int random_below(size_t bound) {
  return static_cast<int>(random_bits() * static_cast<unsigned long long>(bound) >> 32);
}

// The numbers of the next line that is no comment. False at the end.
bool read_numbers(std::vector<int>& numbers) {
  for (std::string line; std::getline(std::cin, line);) {
    const size_t digits = line.find_first_of("0123456789");
    if (digits == line.npos || line[line.find_first_not_of(" \t")] == 'c') continue;
    numbers.clear();
    for (char *rest = line.data() + digits, *end;; rest = end) {
      const int number = std::strtol(rest, &end, 10);
      if (end == rest) return true;
      numbers.push_back(number);
    }
  }
  return false;
}

struct Graph {
  std::vector<std::vector<int>> neighbours;
  std::vector<char> has_loop;
};

Graph read_graph() {
  std::vector<int> numbers;
  read_numbers(numbers);
  Graph graph{std::vector<std::vector<int>>(numbers[0]), std::vector<char>(numbers[0])};
  while (read_numbers(numbers)) {
    graph.has_loop[numbers[0] - 1] |= numbers[0] == numbers[1];
    for (const int end : {0, 1}) graph.neighbours[numbers[end] - 1].push_back(numbers[!end] - 1);
  }
  return graph;
}

// For each vertex, whether it is left out of the cover.
std::vector<char> search(const Graph& graph) {
  constexpr int kTriesPerLoss = 300;
  const auto& neighbours = graph.neighbours;
  std::vector<char> is_out(neighbours.size());
  std::vector<int> blockers(neighbours.size()), order(neighbours.size());
  int size = 0;
  const auto toggle = [&](int vertex) {
    const int change = (is_out[vertex] ^= 1) ? 1 : -1;
    for (const int other : neighbours[vertex]) blockers[other] += change;
    size += change;
    work += neighbours[vertex].size();
  };
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return neighbours[a].size() < neighbours[b].size(); });
  for (const int vertex : order) {
    if (blockers[vertex] == 0 && !graph.has_loop[vertex]) toggle(vertex);
  }
  std::vector<char> best = is_out;
  int best_size = size;
  for (work = 0; has_work_left() && !order.empty(); ++work) {
    const int vertex = random_below(order.size());
    if (blockers[vertex] > 2 || is_out[vertex] || graph.has_loop[vertex]) continue;
    if (blockers[vertex] == 2) {
      if (random_below(kTriesPerLoss) > 0) continue;
      if (size > best_size) best = is_out, best_size = size;
    }
    for (const int other : neighbours[vertex]) {
      if (is_out[other]) toggle(other);
    }
    toggle(vertex);
  }
  return size > best_size ? is_out : best;
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  const std::vector<char> is_out = search(read_graph());
  std::cout << "s vc " << is_out.size() << ' ' << std::count(is_out.begin(), is_out.end(), 0)
            << '\n';
  for (size_t vertex = 0; vertex < is_out.size(); ++vertex) {
    if (!is_out[vertex]) std::cout << vertex + 1 << '\n';
  }
}
