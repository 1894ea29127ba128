// Best fit decreasing: the heaviest item first, each into the fullest bin that still holds it.
#include <algorithm>
#include <cstdio>
#include <map>
#include <numeric>
#include <vector>

int main() {
  int num_items;
  long long capacity;
  if (std::scanf("%d %lld", &num_items, &capacity) != 2) return 1;
  std::vector<long long> weights(num_items);
  for (long long& weight : weights) {
    if (std::scanf("%lld", &weight) != 1) return 1;
  }
  std::vector<int> order(num_items);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return weights[a] > weights[b]; });

  std::multimap<long long, int> bins_by_room;
  std::vector<int> bin_of(num_items);
  int num_bins = 0;
  for (const int item : order) {
    auto fit = bins_by_room.lower_bound(weights[item]);
    if (fit == bins_by_room.end()) fit = bins_by_room.emplace(capacity, ++num_bins);
    const auto [room, bin] = *fit;
    bins_by_room.erase(fit);
    bins_by_room.emplace(room - weights[item], bin);
    bin_of[item] = bin;
  }
  std::printf("%d\n", num_bins);
  for (const int bin : bin_of) std::printf("%d\n", bin);
}
