// Packs by best fit decreasing. Then it empties the lightest bins and a random one again and again,
// lets each other bin trade up to two items for heavier ones among those, and packs the rest anew.
#include <algorithm>
#include <iostream>
#include <map>
#include <numeric>
#include <random>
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

using Bin = std::vector<int>;
using Packing = std::vector<Bin>;

long long capacity = 0;
std::vector<long long> weights;

long long load_of(const Bin& bin) {
  long long load = 0;
  for (const int item : bin) load += weights[item];
  return load;
}

// Into new bins.
void pack(Bin items, Packing& bins) {
  std::ranges::stable_sort(items, {}, [](int item) { return -weights[item]; });
  std::multimap<long long, size_t> by_room;
  for (const int item : items) {
    auto fit = by_room.lower_bound(weights[item]);
    if (fit == by_room.end()) fit = by_room.emplace(capacity, bins.size()), bins.emplace_back();
    const auto [room, index] = *fit;
    by_room.erase(fit);
    by_room.emplace(room - weights[item], index);
    bins[index].push_back(item);
  }
}

// None, one or two of some items, by their places. The second place is the lower.
struct Part {
  long long weight;
  int first, second;
};

void list_parts(const Bin& items, std::vector<Part>& parts) {
  constexpr int kMaxItems = 24;
  parts = {{0, -1, -1}};
  for (int first = 0; first < std::min<int>(items.size(), kMaxItems); ++first) {
    for (int second = -1; second < first; ++second) {
      parts.push_back(
          {weights[items[first]] + (second < 0 ? 0 : weights[items[second]]), first, second});
    }
  }
  work += parts.size();
}

Bin take(Bin& items, const Part& part) {
  Bin taken;
  for (const int place : {part.first, part.second}) {
    if (place < 0) continue;
    taken.push_back(items[place]);
    items.erase(items.begin() + place);
  }
  return taken;
}

void trade(Packing& bins, Bin& loose) {
  std::vector<Part> offered, own;
  for (Bin& bin : bins) {
    const long long room = capacity - load_of(bin);
    if (room == 0) continue;
    if (offered.empty()) {
      list_parts(loose, offered);
      std::ranges::stable_sort(offered, {}, &Part::weight);
    }
    list_parts(bin, own);
    Part given{}, taken{};
    for (const Part& part : own) {
      const Part& fit =
          std::ranges::upper_bound(offered, part.weight + room, {}, &Part::weight)[-1];
      if (fit.weight - part.weight > taken.weight - given.weight) given = part, taken = fit;
    }
    if (taken.weight == given.weight) continue;
    const Bin out = take(bin, given), in = take(loose, taken);
    bin.insert(bin.end(), in.begin(), in.end());
    loose.insert(loose.end(), out.begin(), out.end());
    offered.clear();
  }
}

void search(Packing& best) {
  constexpr size_t kNumLightest = 2;
  const long long total = std::accumulate(weights.begin(), weights.end(), 0LL);
  const size_t least = std::max<size_t>((total + capacity - 1) / capacity, kNumLightest + 1);
  for (Packing bins = best; has_work_left() && best.size() > least;) {
    Bin loose;
    for (size_t count = 0; count <= kNumLightest; ++count) {
      auto emptied = bins.begin() + random_below(bins.size());
      if (count < kNumLightest) emptied = std::ranges::min_element(bins, {}, load_of);
      loose.insert(loose.end(), emptied->begin(), emptied->end());
      emptied->swap(bins.back());
      bins.pop_back();
    }
    work += weights.size();
    trade(bins, loose);
    pack(loose, bins);
    if (bins.size() < best.size()) best = bins;
  }
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  size_t count = 0;
  std::cin >> count >> capacity;
  weights.resize(count);
  for (long long& weight : weights) std::cin >> weight;
  Bin items(count);
  std::iota(items.begin(), items.end(), 0);
  Packing bins;
  pack(items, bins);
  search(bins);
  for (size_t index = 0; index < bins.size(); ++index) {
    for (const int item : bins[index]) items[item] = index + 1;
  }
  std::cout << bins.size() << '\n';
  for (const int bin : items) std::cout << bin << '\n';
}
