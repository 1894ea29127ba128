// Iterated local search with 2-opt and Or-opt moves among near neighbours. A kick exchanges two
// short stretches that follow one another, and is taken back if the tour ends up longer.
#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <utility>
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

// The text after the keyword, with no colons.
std::istringstream after(const std::string& text, const std::string& keyword) {
  for (size_t place = text.find(keyword); place != text.npos;
       place = text.find(keyword, place + 1)) {
    const size_t before = place ? text.find_last_not_of(" \t", place - 1) : text.npos;
    if (before != text.npos && text[before] != '\n') continue;
    std::string rest = text.substr(place + keyword.size());
    std::replace(rest.begin(), rest.end(), ':', ' ');
    return std::istringstream(rest);
  }
  return {};
}

struct Map {
  explicit Map(const std::string& text) {
    std::string layout;
    after(text, "DIMENSION") >> size;
    after(text, "EDGE_WEIGHT_TYPE") >> type;
    after(text, "EDGE_WEIGHT_FORMAT") >> layout;
    x.resize(size);
    y.resize(size);
    auto points = after(text, "NODE_COORD_SECTION");
    for (int count = 0, node; count < size && points >> node; ++count) {
      points >> x[node - 1] >> y[node - 1];
    }
    if (type != "EXPLICIT") return;
    auto entries = after(text, "EDGE_WEIGHT_SECTION");
    const auto has = [&](const char* word) { return layout.find(word) != layout.npos; };
    const bool is_full = has("FULL"), is_lower = has("LOWER") != has("COL"), diagonal = has("DIAG");
    matrix.assign(size, std::vector<long long>(size));
    for (int row = 0; row < size; ++row) {
      const int end = is_lower && !is_full ? row + diagonal : size;
      for (int column = is_lower || is_full ? 0 : row + !diagonal; column < end; ++column) {
        entries >> matrix[row][column];
        matrix[column][row] = matrix[row][column];
      }
    }
  }

  // Near enough to the task's distances to guide a search.
  long long distance(int a, int b) const {
    if (!matrix.empty()) return matrix[a][b];
    const double dx = x[a] - x[b];
    double dy = y[a] - y[b];
    if (type.size() == 3 && type[0] == 'G') {
      dy = std::remainder(dy, 360) * std::cos((x[a] + x[b]) * 3.141592 / 360);
      return static_cast<long long>(111 * std::sqrt(dx * dx + dy * dy));
    }
    return static_cast<long long>(std::sqrt(dx * dx + dy * dy) + 0.5);
  }

  // The nodes that are nearest to each, nearest first.
  std::vector<std::vector<int>> neighbours(size_t count) const {
    std::vector<int> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return x[a] < x[b]; });
    std::vector<std::vector<int>> lists(size);
    for (int place = 0; place < size; ++place) {
      const int node = order[place];
      std::set<std::pair<long long, int>> near;
      long long bound = LLONG_MAX;
      for (int step = 1, sides = 2; sides > 0; ++step) {
        sides = 0;
        for (const int other : {place - step, place + step}) {
          if (other < 0 || other >= size) continue;
          if (matrix.empty() && std::abs(x[order[other]] - x[node]) >= bound) continue;
          ++sides;
          const long long length = distance(node, order[other]);
          if (length >= bound) continue;
          near.emplace(length, order[other]);
          if (near.size() > count) near.erase(*near.rbegin());
          if (near.size() == count) bound = near.rbegin()->first;
        }
      }
      for (const auto& [length, other] : near) lists[node].push_back(other);
    }
    return lists;
  }

  int size = 0;
  std::string type;
  std::vector<double> x, y;
  std::vector<std::vector<long long>> matrix;
};

class Tour {
 public:
  Tour(const Map& map, std::vector<int> start)
      : map(map), cities(std::move(start)), places(map.size) {
    for (int place = 0; place < map.size; ++place) places[cities[place]] = place;
  }

  int next(int city, bool forward) const {
    const int place = places[city] + (forward ? 1 : -1);
    return cities[place < 0 ? map.size - 1 : place == map.size ? 0 : place];
  }

  // Replaces the edges a-b and c-d, which point the same way, by a-c and b-d.
  void exchange(int a, int b, int c, int d) {
    length += map.distance(a, c) + map.distance(b, d) - map.distance(a, b) - map.distance(c, d);
    moves.push_back({a, b, c, d});
    if (next(a, true) != b) std::swap(a, d), std::swap(b, c);
    int first = places[b], last = places[c], count = (last - first + map.size) % map.size + 1;
    if (2 * count > map.size) first = places[d], last = places[a], count = map.size - count;
    for (work += 1 + count / 16; count > 1; count -= 2) {
      std::swap(cities[first], cities[last]);
      places[cities[first]] = first;
      places[cities[last]] = last;
      first = first + 1 == map.size ? 0 : first + 1;
      last = (last == 0 ? map.size : last) - 1;
    }
  }

  void take_back_to(size_t num_moves) {
    while (moves.size() > num_moves) {
      const auto [a, b, c, d] = moves.back();
      exchange(a, c, b, d);
      moves.resize(moves.size() - 2);
    }
  }

  const Map& map;
  std::vector<int> cities, places;
  std::vector<std::array<int, 4>> moves;
  long long length = 0;  // Less that of the first tour.
};

using Neighbours = std::vector<std::vector<int>>;

// Goes to the nearest free city that it knows of, and else to the next free one in the order of x.
std::vector<int> first_tour(const Map& map, const Neighbours& near) {
  std::set<std::pair<double, int>> free;
  for (int city = 1; city < map.size; ++city) free.emplace(map.x[city], city);
  std::vector<int> cities{0};
  while (!free.empty()) {
    constexpr int kMaxLooked = 300;
    const int last = cities.back();
    int best = -1;
    const auto offer = [&](int city) {
      if (best < 0 || map.distance(last, city) < map.distance(last, best)) best = city;
    };
    for (const int city : near[last]) {
      if (free.contains({map.x[city], city})) offer(city);
    }
    auto up = free.lower_bound({map.x[last], last}), down = up;
    for (int looked = best < 0 ? 0 : kMaxLooked; looked < kMaxLooked; ++looked) {
      if (up != free.end()) offer(up++->second);
      if (down != free.begin()) offer((--down)->second);
    }
    free.erase({map.x[best], best});
    cities.push_back(best);
  }
  return cities;
}

// Makes the first move that shortens the tour and gives `b` a nearer neighbour.
void improve(Tour& tour, const Neighbours& near, int b) {
  constexpr int kLongestMoved = 3;
  const auto distance = [&](int from, int to) { return tour.map.distance(from, to); };
  for (const bool way : {true, false}) {
    const int a = tour.next(b, !way);
    for (const int d : near[b]) {
      const long long gain = distance(a, b) - distance(b, d);
      work += 4;
      if (gain <= 0) break;
      const int c = tour.next(d, !way);
      if (gain + distance(c, d) > distance(a, c) && c != b) return tour.exchange(a, b, c, d);
      for (int count = 0, end = b; count < kLongestMoved && end != c && end != d; ++count) {
        const int rest = tour.next(end, way);
        if (rest != c &&
            gain + distance(end, rest) + distance(c, d) > distance(a, rest) + distance(c, end)) {
          tour.exchange(a, b, c, d);
          return tour.exchange(a, c, rest, end);
        }
        end = rest;
      }
    }
  }
}

void kick(Tour& tour) {
  constexpr int kLongestStretch = 30;
  const int size = tour.map.size, longest = std::min(kLongestStretch, size / 4);
  const int first = random_below(size), second = first + 1 + random_below(longest);
  const int third = second + 1 + random_below(longest);
  const auto at = [&](int place) { return tour.cities[place % size]; };
  const int a = at(first), b = at(first + 1), c = at(second), d = at(second + 1);
  const int e = at(third), f = at(third + 1);
  tour.exchange(a, b, e, f);
  tour.exchange(a, e, d, c);
  tour.exchange(e, c, b, f);
}

void iterate(Tour& tour, const Neighbours& near, decltype(improve) step) {
  constexpr int kSmallest = 8;
  constexpr long long kFirstWorkPerCity = 2000;
  if (tour.map.size < kSmallest) return;
  std::vector<int> pending = tour.cities;
  std::vector<char> is_pending(pending.size(), true);
  work = -kFirstWorkPerCity * tour.map.size;
  for (long long best = LLONG_MAX;; kick(tour)) {
    for (size_t seen = 0; has_work_left();) {
      for (; seen < tour.moves.size(); ++seen) {
        for (const int city : tour.moves[seen]) {
          if (!std::exchange(is_pending[city], true)) pending.push_back(city);
        }
      }
      if (pending.empty()) break;
      const int city = pending.back();
      pending.pop_back();
      is_pending[city] = false;
      step(tour, near, city);
    }
    if (tour.length > best) tour.take_back_to(0);
    best = tour.length;
    tour.moves.clear();
    work = std::max(work, 0LL);
    if (!has_work_left()) return;
  }
}

void search(Tour& tour, const Neighbours& near) {
  iterate(tour, near, improve);
}

}  // namespace

int main(int, char** arguments) {
  constexpr int kNumNeighbours = 8;
  for (const auto& file : std::filesystem::directory_iterator(arguments[1])) {
    const Map map((std::ostringstream() << std::ifstream(file.path()).rdbuf()).str());
    const Neighbours near = map.neighbours(kNumNeighbours);
    Tour tour(map, first_tour(map, near));
    search(tour, near);
    std::ofstream answer(arguments[2] / file.path().filename().replace_extension(".tour"));
    for (const int city : tour.cities) answer << city + 1 << '\n';
  }
}
