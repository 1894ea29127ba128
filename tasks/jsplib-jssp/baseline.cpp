// Dispatches by most work left. Then a tabu search swaps the first two or the last two operations
// of a block of a critical path, as Nowicki and Smutnicki's does, and judges each swap by heads and
// tails.
#include <algorithm>
#include <fstream>
#include <map>
#include <queue>
#include <random>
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

constexpr int kNone = -1;

// Operation j * m + k is the step k of job j. Each machine's order is a linked list.
struct Shop {
  int job_before(int operation) const { return operation % num_steps ? operation - 1 : kNone; }
  int job_after(int operation) const { return (operation + 1) % num_steps ? operation + 1 : kNone; }
  long long end(int operation) const {
    return operation == kNone ? 0 : starts[operation] + durations[operation];
  }

  long long tail(int operation) const { return operation == kNone ? 0 : tails[operation]; }

  void link(int first, int second) {
    if (first != kNone) after[first] = second;
    if (second != kNone) before[second] = first;
  }

  void swap_with_next(int first) {
    const int second = after[first], rest = after[second];
    link(before[first], second);
    link(second, first);
    link(first, rest);
  }

  // Starts everything as early as the orders allow. False if they form a cycle.
  bool schedule() {
    order.clear();
    for (size_t operation = 0; operation < starts.size(); ++operation) {
      waiting[operation] = (job_before(operation) != kNone) + (before[operation] != kNone);
      if (waiting[operation] == 0) order.push_back(operation);
    }
    last = kNone;
    for (size_t place = 0; place < order.size(); ++place) {
      const int operation = order[place];
      starts[operation] = std::max(end(job_before(operation)), end(before[operation]));
      if (end(operation) >= end(last)) last = operation;
      for (const int next : {job_after(operation), after[operation]}) {
        if (next != kNone && --waiting[next] == 0) order.push_back(next);
      }
    }
    for (auto each = order.rbegin(); each != order.rend(); ++each) {
      tails[*each] = durations[*each] + std::max(tail(job_after(*each)), tail(after[*each]));
    }
    work += 4 * starts.size();
    return order.size() == starts.size();
  }

  // From its end to its start.
  std::vector<int> critical_path() const {
    std::vector<int> path{last};
    while (starts[path.back()] > 0) {
      const int by_job = job_before(path.back()), by_machine = before[path.back()];
      const bool takes_job = end(by_job) + random_below(2) > end(by_machine);
      path.push_back(takes_job ? by_job : by_machine);
    }
    return path;
  }

  int num_steps = 0, last = kNone;
  std::vector<int> machines, before, after, waiting, order;
  std::vector<long long> durations, starts;
  std::vector<long long> tails;  // From an operation's start to the end of all that waits for it.
};

Shop read_shop(const char* path) {
  std::ifstream file(path);
  Shop shop;
  size_t count = 0;
  file >> count >> shop.num_steps;
  count *= shop.num_steps;
  for (auto* table : {&shop.machines, &shop.before, &shop.after, &shop.waiting})
    table->assign(count, kNone);
  shop.durations.resize(count);
  shop.starts.resize(count);
  shop.tails.resize(count);
  for (size_t each = 0; each < count; ++each) file >> shop.machines[each] >> shop.durations[each];
  return shop;
}

void dispatch(Shop& shop) {
  using Queue = std::priority_queue<std::pair<long long, int>>;
  std::vector<long long> left = shop.durations;
  for (int operation = left.size() - 1; operation >= 0; --operation) {
    if (shop.job_after(operation) != kNone) left[operation] += left[operation + 1];
  }
  std::vector<Queue> queues(shop.num_steps);
  std::vector<int> latest(shop.num_steps, kNone);
  Queue ends;  // With negative times, so that the earliest comes first.
  const auto start_on = [&](int machine, long long time) {
    if (queues[machine].empty() || shop.end(latest[machine]) > time) return;
    const int operation = queues[machine].top().second;
    queues[machine].pop();
    shop.link(std::exchange(latest[machine], operation), operation);
    shop.starts[operation] = time;
    ends.emplace(-shop.end(operation), operation);
  };
  for (size_t first = 0; first < left.size(); first += shop.num_steps) {
    queues[shop.machines[first]].emplace(left[first], first);
  }
  for (int machine = 0; machine < shop.num_steps; ++machine) start_on(machine, 0);
  while (!ends.empty()) {
    const int done = ends.top().second, next = shop.job_after(done);
    ends.pop();
    if (next != kNone) {
      queues[shop.machines[next]].emplace(left[next], next);
      start_on(shop.machines[next], shop.end(done));
    }
    start_on(shop.machines[done], shop.end(done));
  }
  shop.schedule();
}

// The longest path through the two, once they are swapped.
long long estimate(const Shop& shop, int first, int second) {
  const auto& durations = shop.durations;
  const long long early = std::max(shop.end(shop.before[first]), shop.end(shop.job_before(second)));
  const long long late = std::max(early + durations[second], shop.end(shop.job_before(first)));
  const long long rest = std::max(shop.tail(shop.after[second]), shop.tail(shop.job_after(first)));
  return std::max(late + durations[first] + rest,
                  early + durations[second] + shop.tail(shop.job_after(second)));
}

// Returns the best starts.
std::vector<long long> search(Shop& shop) {
  constexpr int kTenure = 8;
  std::vector<long long> best = shop.starts;
  long long best_makespan = shop.end(shop.last);
  std::map<std::pair<int, int>, long long> barred_until;
  for (long long step = 1; has_work_left(); ++step, ++work) {
    const std::vector<int> path = shop.critical_path();
    const auto is_joined = [&](size_t place) {
      return place + 1 < path.size() && shop.before[path[place]] == path[place + 1];
    };
    std::pair<long long, int> chosen{0, kNone};
    for (size_t place = 0; place < path.size(); ++place) {
      if (!is_joined(place) || (place > 0 && is_joined(place - 1) && is_joined(place + 1)))
        continue;
      const int first = path[place + 1], second = path[place];
      long long makespan = estimate(shop, first, second);
      const auto bar = barred_until.find({first, second});
      if (bar != barred_until.end() && bar->second > step && makespan >= best_makespan) {
        makespan = 2 * best_makespan + bar->second;
      }
      if (chosen.second == kNone || makespan < chosen.first) chosen = {makespan, first};
    }
    const int first = chosen.second;
    if (first == kNone) break;
    const int second = shop.after[first];
    shop.swap_with_next(first);
    std::erase_if(barred_until, [&](const auto& bar) { return bar.second <= step; });
    barred_until[{second, first}] = step + kTenure + random_below(kTenure);
    if (!shop.schedule()) {  // They belong to one job, or take no time.
      shop.swap_with_next(second);
      shop.schedule();
      barred_until[{first, second}] = step + 2 * kTenure;
    }
    if (shop.end(shop.last) < best_makespan)
      best = shop.starts, best_makespan = shop.end(shop.last);
  }
  return best;
}

}  // namespace

int main(int, char** arguments) {
  Shop shop = read_shop(arguments[1]);
  dispatch(shop);
  const std::vector<long long> starts = search(shop);
  std::ofstream answer(arguments[2]);
  for (size_t operation = 0; operation < starts.size(); ++operation) {
    answer << starts[operation] << (shop.job_after(operation) == kNone ? '\n' : ' ');
  }
}
