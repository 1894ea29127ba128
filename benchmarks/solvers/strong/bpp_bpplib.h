// For many items: each heaviest one gets the pair, of a few hundred, that leaves the least room.
Packing in_triples() {
  std::multimap<long long, int> left;
  for (size_t item = 0; item < weights.size(); ++item) left.emplace(weights[item], item);
  Packing bins;
  Bin loose;
  while (!left.empty()) {
    const auto [weight, item] = *left.rbegin();
    left.erase(--left.end());
    long long least = capacity;
    auto second = left.end(), third = left.end();
    for (int tries = 0; tries < 200 && least > 0 && !left.empty(); ++tries) {
      const long long lightest = left.begin()->first;
      const auto one = left.lower_bound(
          lightest + random_below(1 + std::max(0LL, capacity - weight - 2 * lightest)));
      if (one == left.end()) continue;
      auto other = left.upper_bound(capacity - weight - one->first);
      if (other == left.begin() || --other == one) continue;
      const long long room = capacity - weight - one->first - other->first;
      if (room < least) least = room, second = one, third = other;
    }
    if (second == left.end()) {
      loose.push_back(item);
      continue;
    }
    bins.push_back({item, second->second, third->second});
    left.erase(second), left.erase(third);
  }
  pack(loose, bins);
  return bins;
}

// Lists the triples that fill a bin exactly, and searches for disjoint ones that hold all items: a
// loose item's triple may push one other out, and now and then two.
void strong_search(Packing& best) {
  const int size = weights.size();
  if (size > 10'000) return search(best = in_triples());
  Bin order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [](int item) { return weights[item]; });
  Packing triples, triples_of(size);
  for (int first = 0; first < size; ++first) {
    for (int second = first + 1, third = size - 1; second < third;) {
      const Bin triple{order[first], order[second], order[third]};
      if (load_of(triple) == capacity) {
        for (const int item : triple) triples_of[item].push_back(triples.size());
        triples.push_back(triple);
      }
      load_of(triple) > capacity ? --third : ++second;
    }
  }
  Bin owners(size, -1), loose = order, places(size);
  for (int place = 0; place < size; ++place) places[loose[place]] = place;
  while (!loose.empty() && share_of_time() < 0.6) {
    for (int step = 0; step < 10'000 && !loose.empty(); ++step) {
      const Bin& offered = triples_of[loose[random_below(loose.size())]];
      if (offered.empty()) continue;
      const int chosen = offered[random_below(offered.size())];
      const auto is_taken = [&](int item) { return owners[item] >= 0; };
      if (std::ranges::count_if(triples[chosen], is_taken) > 1 && random_below(300) > 0) continue;
      for (const int item : triples[chosen]) {
        if (!is_taken(item)) continue;
        for (const int other : triples[owners[item]]) {
          owners[other] = -1, places[other] = loose.size(), loose.push_back(other);
        }
      }
      for (const int item : triples[chosen]) {
        owners[item] = chosen;
        places[loose[places[item]] = loose.back()] = places[item], loose.pop_back();
      }
    }
  }
  Packing bins;
  for (int item = 0; item < size; ++item) {
    if (owners[item] >= 0 && triples[owners[item]][0] == item)
      bins.push_back(triples[owners[item]]);
  }
  pack(loose, bins);
  if (bins.size() < best.size()) best = bins;
  search(best);
}
