// Covers greedily, and then walks on plateaus: a random vertex is added, those that it makes
// needless are dropped, and the step is nearly always taken back if the cover has grown.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <queue>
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

// Columns cover rows. For each chosen column, `needed` counts the rows that it alone covers.
struct Cover {
  Cover(std::vector<std::vector<int>> columns_of_rows, std::vector<long long> column_costs)
      : columns(std::move(columns_of_rows)),
        costs(std::move(column_costs)),
        rows(costs.size()),
        is_chosen(costs.size()),
        needed(costs.size()),
        counts(columns.size()),
        owners(columns.size()) {
    for (size_t row = 0; row < columns.size(); ++row) {
      std::sort(columns[row].begin(), columns[row].end());
      columns[row].erase(std::unique(columns[row].begin(), columns[row].end()), columns[row].end());
      for (const int column : columns[row]) rows[column].push_back(row);
    }
  }

  void toggle(int column) {
    const int change = (is_chosen[column] ^= 1) ? 1 : -1;
    for (const int row : rows[column]) {
      if (counts[row] == 1 && --needed[owners[row]] == 0) spare.push_back(owners[row]);
      owners[row] ^= column;
      if ((counts[row] += change) == 1) ++needed[owners[row]];
    }
    cost += change * costs[column];
    work += 4 + rows[column].size();
  }

  std::vector<std::vector<int>> columns;
  std::vector<long long> costs;
  std::vector<std::vector<int>> rows;
  std::vector<char> is_chosen;
  std::vector<int> needed, counts;
  std::vector<int> owners;  // The exclusive or of a row's chosen columns.
  std::vector<int> spare;   // Chosen columns that may no longer be needed.
  long long cost = 0;
};

void cover_greedily(Cover& cover) {
  const auto worth = [&](int column) {
    int gain = 0;
    for (const int row : cover.rows[column]) gain += cover.counts[row] == 0;
    return gain / (cover.costs[column] + 1e-9);
  };
  std::priority_queue<std::pair<double, int>> offers;
  for (size_t column = 0; column < cover.costs.size(); ++column) {
    offers.emplace(worth(column), column);
  }
  while (!offers.empty() && offers.top().first > 0) {
    const auto [promised, column] = offers.top();
    offers.pop();
    if (const double now = worth(column); now < promised) {
      offers.emplace(now, column);
    } else {
      cover.toggle(column);
    }
  }
}

// Returns the best choice.
std::vector<char> search(Cover& cover) {
  constexpr int kTriesPerLoss = 20'000;
  std::vector<int> toggled;
  const auto drop_spare = [&] {
    while (!cover.spare.empty()) {
      const int column = cover.spare.back();
      cover.spare.pop_back();
      if (!cover.is_chosen[column] || cover.needed[column] > 0) continue;
      cover.toggle(column);
      toggled.push_back(column);
    }
  };
  drop_spare();
  std::vector<char> best = cover.is_chosen;
  long long best_cost = cover.cost;
  for (work = 0; has_work_left() && !cover.costs.empty(); ++work) {
    const int added = random_below(cover.costs.size());
    if (cover.is_chosen[added]) continue;
    const long long before = cover.cost;
    cover.toggle(added);
    toggled = {added};
    drop_spare();
    if (cover.cost < best_cost)
      best = cover.is_chosen, best_cost = cover.cost, work += best.size() / 64;
    if (cover.cost <= before || random_below(kTriesPerLoss) == 0) continue;
    for (const int column : toggled) cover.toggle(column);
    cover.spare.clear();
  }
  return best;
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  std::vector<int> numbers;
  read_numbers(numbers);
  std::vector<std::vector<int>> around;
  for (int vertex = 0; vertex < numbers[0]; ++vertex) around.push_back({vertex});
  while (read_numbers(numbers)) {
    for (const int end : {0, 1}) around[numbers[end] - 1].push_back(numbers[!end] - 1);
  }
  Cover cover(around, std::vector<long long>(around.size(), 1));
  cover_greedily(cover);
  const std::vector<char> best = search(cover);
  std::cout << std::count(best.begin(), best.end(), 1) << '\n';
  for (size_t column = 0; column < cover.costs.size(); ++column) {
    if (best[column]) std::cout << column + 1 << '\n';
  }
}
