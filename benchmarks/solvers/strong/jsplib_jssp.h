// Tabu search that moves an operation to either end of its critical block (Balas and Vazacopoulos's
// neighbourhood), and judges each move by heads and tails.
std::vector<long long> strong_search(Shop& shop) {
  const size_t size = shop.starts.size();
  std::vector<long long> best = shop.starts, barred_until(size * size), heads(size);
  long long best_makespan = shop.end(shop.last);
  const auto tail = [&](int operation) { return shop.tail(operation); };
  std::vector<int> moved, chosen;
  for (long long step = 1; has_work_left(); ++step) {
    std::vector<int> path = shop.critical_path();
    std::ranges::reverse(path);
    long long least = -1;
    int before = kNone, after = kNone;
    const auto offer = [&](size_t first, size_t last, bool forward) {
      const int u = path[first], v = path[last];
      const bool is_safe = forward ? tail(v) >= tail(shop.job_after(u))
                                   : shop.end(u) >= shop.end(shop.job_before(v));
      if (!is_safe && last > first + 1) return;
      moved.assign(path.begin() + first, path.begin() + last + 1);
      std::rotate(moved.begin(), forward ? moved.begin() + 1 : moved.end() - 1, moved.end());
      long long time = shop.end(shop.before[u]), estimate = 0;
      bool is_barred = false;
      for (const int each : moved) {
        time = heads[each] = std::max(time, shop.end(shop.job_before(each)));
        time += shop.durations[each];
        is_barred |= barred_until[forward ? each * size + u : v * size + each] > step;
      }
      time = tail(shop.after[v]);
      for (auto each = moved.rbegin(); each != moved.rend(); ++each) {
        time = shop.durations[*each] + std::max(time, tail(shop.job_after(*each)));
        estimate = std::max(estimate, heads[*each] + time);
      }
      if (is_barred && estimate >= best_makespan) estimate = 2 * best_makespan + random_below(1000);
      if (least < 0 || estimate < least)
        least = estimate, chosen = moved, before = shop.before[u], after = shop.after[v];
    };
    for (size_t first = 0, last; first < path.size(); first = last + 1) {
      for (last = first; last + 1 < path.size() && shop.after[path[last]] == path[last + 1];)
        ++last;
      for (size_t inner = first; inner < last; ++inner) {
        if (last + 1 < path.size()) offer(inner, last, true), offer(inner, last, false);
        if (first > 0) offer(first, inner + 1, false), offer(first, inner + 1, true);
      }
    }
    if (least < 0) break;
    for (size_t first = 0; first < chosen.size(); ++first) {
      for (size_t second = first + 1; second < chosen.size(); ++second) {
        if (shop.starts[chosen[second]] > shop.starts[chosen[first]]) continue;
        barred_until[chosen[second] * size + chosen[first]] = step + 6 + random_below(8);
      }
    }
    for (const int each : chosen) shop.link(std::exchange(before, each), each);
    shop.link(before, after);
    if (!shop.schedule()) break;
    if (shop.end(shop.last) < best_makespan)
      best = shop.starts, best_makespan = shop.end(shop.last);
  }
  return best;
}
