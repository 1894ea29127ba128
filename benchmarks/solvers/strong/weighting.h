// Row weighting for covers, after NuMVC and RWLS: columns go until the cover is cheaper than the
// best, a random open row gets its best column, and rows that stay open grow heavier.
std::vector<char> cover_by_weighting(const std::vector<std::vector<int>>& columns,
                                     const std::vector<long long>& costs, std::vector<char> best) {
  constexpr size_t kSamples = 600;
  struct List {
    void add(int item) { places[item] = items.size(), items.push_back(item); }
    void remove(int item) {
      places[items[places[item]] = items.back()] = places[item], items.pop_back();
    }
    std::vector<int> places, items{};
  } open{std::vector<int>(columns.size())}, chosen{std::vector<int>(costs.size())};
  std::vector<std::vector<int>> rows(costs.size());
  std::vector<long long> weights(columns.size(), 1), scores(costs.size()), changed(costs.size());
  std::vector<int> counts(columns.size()), owners(columns.size());
  std::vector<char> is_chosen(costs.size());
  for (size_t row = 0; row < columns.size(); ++row) {
    open.add(row);
    for (const int column : columns[row]) rows[column].push_back(row), ++scores[column];
  }
  long long cost = 0, step = 0;
  const auto toggle = [&](int column) {
    const int sign = (is_chosen[column] ^= 1) ? 1 : -1;
    sign > 0 ? chosen.add(column) : chosen.remove(column);
    cost += sign * costs[column];
    changed[column] = step;
    scores[column] = -scores[column];
    for (const int row : rows[column]) {
      const int others = sign > 0 ? counts[row]++ : --counts[row];
      const int owner = sign > 0 ? owners[row] : owners[row] ^ column;
      owners[row] ^= column;
      if (others == 1) scores[owner] += sign * weights[row];
      if (others > 0) continue;
      sign > 0 ? open.remove(row) : open.add(row);
      for (const int each : columns[row]) scores[each] -= each == column ? 0 : sign * weights[row];
    }
  };
  const auto is_better = [&](int a, int b) {
    if (b < 0) return true;
    const long long lead = scores[a] * costs[b] - scores[b] * costs[a];
    return lead > 0 || (lead == 0 && changed[a] < changed[b]);
  };
  const auto drop = [&] {
    int worst = -1;
    const size_t size = chosen.items.size(), start = random_below(size);
    for (size_t place = start; place < start + std::min(size, kSamples); ++place) {
      const int column = chosen.items[place < size ? place : place - size];
      if (changed[column] + 2 < step && is_better(column, worst)) worst = column;
    }
    toggle(worst < 0 ? chosen.items[0] : worst);
  };
  for (size_t column = 0; column < costs.size(); ++column) {
    if (best[column]) toggle(column);
  }
  for (long long best_cost = cost; has_work_left(); ++step) {
    if (open.items.empty()) best = is_chosen, best_cost = cost;
    while (open.items.empty()) drop();
    int added = -1;
    const auto& offered = columns[open.items[random_below(open.items.size())]];
    for (const int column : offered) {
      if (changed[column] + 2 < step && is_better(column, added)) added = column;
    }
    toggle(added < 0 ? offered[random_below(offered.size())] : added);
    while (cost >= best_cost) drop();
    for (const int row : open.items) {
      ++weights[row];
      for (const int column : columns[row]) ++scores[column];
    }
  }
  return best;
}
