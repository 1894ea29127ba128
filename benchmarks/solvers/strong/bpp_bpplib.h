// Lists the triples that fill a bin exactly, and searches for disjoint ones that hold all items: a
// loose item's triple may push one other out, and now and then two.
void strong_search(Packing& best) {
  const int size = weights.size();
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
