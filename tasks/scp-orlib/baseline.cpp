// Covers greedily, and then walks on plateaus: a random column is added, those that it makes
// needless are dropped, and the step is nearly always taken back if the cover has grown.
#include <algorithm>
#include <iostream>
#include <queue>
#include <random>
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
  size_t num_rows = 0, count = 0;
  std::cin >> num_rows >> count;
  std::vector<long long> costs(count);
  for (long long& cost : costs) std::cin >> cost;
  std::vector<std::vector<int>> rows(num_rows);
  for (auto& row : rows) {
    std::cin >> count;
    for (int column; row.size() < count && std::cin >> column;) row.push_back(column - 1);
  }
  Cover cover(rows, costs);
  cover_greedily(cover);
  const std::vector<char> best = search(cover);
  for (size_t column = 0; column < cover.costs.size(); ++column) {
    if (best[column]) std::cout << column + 1 << '\n';
  }
}
