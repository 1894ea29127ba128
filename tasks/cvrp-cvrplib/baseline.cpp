// Sweeps around the depot to fill the vehicles, and exchanges customers until every load fits the
// fleet. Then it ruins and recreates: short strings near a random customer are taken out and put
// back where they cost least, and the result is kept unless it is longer.
#include <algorithm>
#include <climits>
#include <cmath>
#include <iostream>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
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

using Route = std::vector<int>;

struct Plan {
  Plan(const Map& map, const std::string& text) : map(map), demands(map.size), route_of(map.size) {
    std::string name;
    after(text, "NAME") >> name;
    const size_t mark = name.rfind("-k");
    if (mark != name.npos && name.find_first_not_of("0123456789", mark + 2) == name.npos) {
      fleet = std::strtoul(name.c_str() + mark + 2, nullptr, 10);
    }
    if (fleet == 0) fleet = map.size;
    after(text, "CAPACITY") >> capacity;
    after(text, "DEPOT_SECTION") >> depot;
    --depot;
    auto lines = after(text, "DEMAND_SECTION");
    for (int count = 0, node; count < map.size && lines >> node; ++count)
      lines >> demands[node - 1];
  }

  long long length_of(const Route& route) const {
    long long total = 0;
    int last = depot;
    for (const int customer : route) total += map.distance(std::exchange(last, customer), customer);
    return route.empty() ? 0 : total + map.distance(last, depot);
  }

  void set(size_t index, Route route) {
    if (index == routes.size()) routes.emplace_back(), loads.push_back(0);
    length += length_of(route) - length_of(routes[index]);
    loads[index] = 0;
    for (const int customer : route) loads[index] += demands[customer], route_of[customer] = index;
    work += 1 + 3 * route.size();
    routes[index] = std::move(route);
  }

  const Map& map;
  std::vector<long long> demands, loads;
  std::vector<int> route_of;
  std::vector<Route> routes;
  long long capacity = 0, length = 0;
  size_t fleet = 0;
  int depot = 1;
};

// Where the fleet is too small for a sweep, the rest overload the lightest vehicles.
void sweep(Plan& plan) {
  std::multimap<double, int> by_angle;
  const auto &x = plan.map.x, &y = plan.map.y;
  for (int node = 0; node < plan.map.size; ++node) {
    if (node != plan.depot)
      by_angle.emplace(std::atan2(y[node] - y[plan.depot], x[node] - x[plan.depot]), node);
  }
  std::vector<Route> routes(1);
  std::vector<long long> loads(1);
  for (const auto& [angle, customer] : by_angle) {
    size_t index = routes.size() - 1;
    if (loads[index] + plan.demands[customer] > plan.capacity) {
      if (routes.size() < plan.fleet) routes.emplace_back(), loads.push_back(0);
      index = routes.back().empty() ? routes.size() - 1
                                    : std::ranges::min_element(loads) - loads.begin();
    }
    routes[index].push_back(customer);
    loads[index] += plan.demands[customer];
  }
  for (const Route& route : routes) plan.set(plan.routes.size(), route);
}

// Makes random exchanges of up to two customers a side that add no overload.
void fit_loads(Plan& plan) {
  constexpr int kMaxExchanges = 20'000'000;
  const auto excess = [&](long long load) { return std::max(load - plan.capacity, 0LL); };
  long long total = 0;
  for (const long long load : plan.loads) total += excess(load);
  for (int tries = 0; tries < kMaxExchanges && total > 0; ++tries) {
    const int sides[] = {random_below(plan.routes.size()), random_below(plan.routes.size())};
    if (sides[0] == sides[1]) continue;
    Route routes[] = {plan.routes[sides[0]], plan.routes[sides[1]]}, given[2];
    long long shift = 0;
    for (const int side : {0, 1}) {
      for (int count = random_below(3); count > 0 && !routes[side].empty(); --count) {
        const auto place = routes[side].begin() + random_below(routes[side].size());
        given[side].push_back(*place);
        shift += side ? plan.demands[*place] : -plan.demands[*place];
        routes[side].erase(place);
      }
    }
    const long long first = plan.loads[sides[0]], second = plan.loads[sides[1]];
    const long long change =
        excess(first + shift) + excess(second - shift) - excess(first) - excess(second);
    if (change > 0) continue;
    total += change;
    for (const int side : {0, 1}) {
      routes[side].insert(routes[side].end(), given[!side].begin(), given[!side].end());
      plan.set(sides[side], routes[side]);
    }
  }
}

using Neighbours = std::vector<std::vector<int>>;

// One step, which is kept if the plan grows by no more than `allowed`.
void ruin_and_recreate(Plan& plan, const Neighbours& near, int max_routes, double allowed) {
  constexpr int kLongestString = 10;
  const int seed = random_below(plan.map.size);
  const long long before = plan.length;
  std::map<int, Route> saved;
  std::set<int> nearby;
  std::vector<int> removed;
  const size_t num_ruined = 1 + random_below(max_routes);
  for (const int customer : near[seed]) {
    if (customer == plan.depot) continue;
    const int index = plan.route_of[customer];
    if (!nearby.insert(index).second || saved.size() == num_ruined) continue;
    Route route = saved[index] = plan.routes[index];
    const int size = route.size(), count = 1 + random_below(std::min(size, kLongestString));
    const int place = std::ranges::find(route, customer) - route.begin();
    const auto first = route.begin() + std::clamp(place - random_below(count), 0, size - count);
    removed.insert(removed.end(), first, first + count);
    route.erase(first, first + count);
    plan.set(index, route);
  }
  for (size_t count = removed.size(); count > 1; --count) {
    std::swap(removed[count - 1], removed[random_below(count)]);
  }
  if (random_below(2))
    std::ranges::stable_sort(removed, {}, [&](int c) { return -plan.demands[c]; });
  const size_t empty = std::ranges::find(plan.routes, Route{}) - plan.routes.begin();
  if (empty == plan.routes.size() && empty < plan.fleet) plan.set(empty, {});
  if (empty < plan.routes.size()) nearby.insert(empty);
  work += near[seed].size() + empty / 4;
  const bool fits = std::ranges::all_of(removed, [&](int customer) {
    std::tuple<long long, int, size_t> best{LLONG_MAX, 0, 0};
    for (const int index : nearby) {
      if (plan.loads[index] + plan.demands[customer] > plan.capacity) continue;
      const Route& route = plan.routes[index];
      for (size_t place = 0; place <= route.size(); ++place, work += 3) {
        const int a = place ? route[place - 1] : plan.depot;
        const int b = place < route.size() ? route[place] : plan.depot;
        const long long detour = plan.map.distance(a, customer) + plan.map.distance(customer, b);
        best = std::min(best, {detour - plan.map.distance(a, b), index, place});
      }
    }
    const auto [cost, index, place] = best;
    if (cost == LLONG_MAX) return false;
    Route route = plan.routes[index];
    saved.try_emplace(index, route);
    route.insert(route.begin() + place, customer);
    plan.set(index, std::move(route));
    return true;
  });
  if (fits && plan.length - before <= allowed) return;
  for (auto& [index, route] : saved) plan.set(index, std::move(route));
}

void search(Plan& plan, const Neighbours& near) {
  constexpr int kMaxRuinedRoutes = 3;
  constexpr long long kWorkPerCustomer = 3000;
  for (work = -kWorkPerCustomer * plan.map.size; has_work_left(); ++work) {
    ruin_and_recreate(plan, near, kMaxRuinedRoutes, 0);
  }
}

}  // namespace

int main() {
  constexpr int kNumNeighbours = 40;
  std::ios::sync_with_stdio(false);
  const std::string text = (std::ostringstream() << std::cin.rdbuf()).str();
  const Map map(text);
  Plan plan(map, text);
  sweep(plan);
  fit_loads(plan);
  search(plan, map.neighbours(kNumNeighbours));
  std::erase(plan.routes, Route{});
  std::cout << plan.routes.size() << '\n';
  for (const Route& route : plan.routes) {
    std::cout << route.size();
    for (const int customer : route) std::cout << ' ' << customer + 1;
    std::cout << '\n';
  }
}
