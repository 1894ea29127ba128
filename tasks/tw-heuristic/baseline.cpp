// Eliminates a vertex of least degree again and again. Each gives a bag of itself and its
// neighbours, which become a clique. What remains when time or memory would run short goes into one
// last bag.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

namespace {

constexpr long long kMaxWork = 500'000'000;
constexpr long long kMaxStoredEntries = 90'000'000;

using Graph = std::vector<std::unordered_set<int>>;
using Bags = std::vector<std::vector<int>>;

Graph read_graph(const std::filesystem::path& path) {
  std::ifstream in(path);
  Graph graph;
  for (std::string word; in >> word; in.ignore(std::numeric_limits<std::streamsize>::max(), '\n')) {
    int number;
    if (word == "p" && in >> word >> number) {
      graph.resize(number);
    } else if (word[0] != 'c' && in >> number && number != std::stoi(word)) {
      graph[std::stoi(word) - 1].insert(number - 1);
      graph[number - 1].insert(std::stoi(word) - 1);
    }
  }
  return graph;
}

// Each bag but the last starts with the vertex that was eliminated.
Bags eliminate(Graph graph) {
  std::set<std::pair<size_t, int>> by_degree;
  long long work = 0, num_entries = 0;
  for (size_t vertex = 0; vertex < graph.size(); ++vertex) {
    by_degree.emplace(graph[vertex].size(), vertex);
    num_entries += graph[vertex].size();
  }
  Bags bags;
  size_t largest = 1;
  while (by_degree.size() > largest && work < kMaxWork && num_entries < kMaxStoredEntries) {
    const int vertex = by_degree.extract(by_degree.begin()).value().second;
    const std::unordered_set<int> neighbours = std::move(graph[vertex]);
    std::vector<int>& bag = bags.emplace_back(1, vertex);
    bag.insert(bag.end(), neighbours.begin(), neighbours.end());
    for (const int neighbour : neighbours) {
      by_degree.erase({graph[neighbour].size(), neighbour});
      graph[neighbour].erase(vertex);
      for (size_t place = 1; place < bag.size(); ++place) {
        if (bag[place] != neighbour) num_entries += graph[neighbour].insert(bag[place]).second;
      }
      by_degree.emplace(graph[neighbour].size(), neighbour);
    }
    work += bag.size() * bag.size();
    num_entries -= 2 * neighbours.size();
    largest = std::max(largest, bag.size());
  }
  bags.emplace_back();
  for (const auto& [degree, vertex] : by_degree) bags.back().push_back(vertex);
  return bags;
}

// A bag hangs from that of its neighbour which was eliminated first.
void write(const std::filesystem::path& path, const Bags& bags, size_t num_vertices) {
  const size_t last = bags.size() - 1;
  size_t largest = 0;
  for (const std::vector<int>& bag : bags) largest = std::max(largest, bag.size());
  std::vector<size_t> bag_of(num_vertices, last);
  for (size_t bag = 0; bag < last; ++bag) bag_of[bags[bag][0]] = bag;

  std::ofstream out(path);
  out << "s td " << bags.size() << ' ' << largest << ' ' << num_vertices << '\n';
  for (size_t bag = 0; bag <= last; ++bag) {
    out << "b " << bag + 1;
    for (const int vertex : bags[bag]) out << ' ' << vertex + 1;
    out << '\n';
  }
  for (size_t bag = 0; bag < last; ++bag) {
    size_t parent = last;
    for (size_t place = 1; place < bags[bag].size(); ++place) {
      parent = std::min(parent, bag_of[bags[bag][place]]);
    }
    out << bag + 1 << ' ' << parent + 1 << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  for (const std::filesystem::path input : std::filesystem::directory_iterator(argv[1])) {
    if (input.extension() != ".gr") continue;
    Graph graph = read_graph(input);
    const size_t num_vertices = graph.size();
    write(argv[2] / input.filename().replace_extension(".td"), eliminate(std::move(graph)),
          num_vertices);
  }
}
