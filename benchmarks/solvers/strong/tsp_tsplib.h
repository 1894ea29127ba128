// Lin and Kernighan's chains of exchanges in the place of single moves.
bool deepen(Tour& tour, const Neighbours& near, int a, int b, long long start, size_t first_move) {
  constexpr int kBreadths[] = {5, 3, 2};
  constexpr size_t kMaxDepth = 12;
  const size_t before = tour.moves.size(), depth = before - first_move;
  const auto distance = [&](int from, int to) { return tour.map.distance(from, to); };
  const long long gain = start - tour.length + distance(a, b);
  int tries = depth < std::size(kBreadths) ? kBreadths[depth] : depth < kMaxDepth;
  for (const int d : near[b]) {
    if (tries == 0 || gain <= distance(b, d)) break;
    const int c = tour.next(d, tour.next(a, true) != b);
    const auto was_added = [&](const auto& move) {
      return std::minmax(move[1], move[3]) == std::minmax(c, d);
    };
    if (c == b || d == a ||
        std::any_of(tour.moves.begin() + first_move, tour.moves.end(), was_added))
      continue;
    // A long reversal is made only if it pays at once.
    const int apart = std::abs(tour.places[b] - tour.places[c]);
    const bool pays = gain - distance(b, d) + distance(c, d) > distance(a, c);
    if (!pays && std::min(apart, tour.map.size - apart) > 300) continue;
    --tries;
    tour.exchange(a, b, c, d);
    if (pays || deepen(tour, near, a, c, start, first_move)) return true;
    tour.take_back_to(before);
  }
  return false;
}

void improve_deeply(Tour& tour, const Neighbours& near, int b) {
  const size_t before = tour.moves.size();
  improve(tour, near, b);
  for (const bool way : {true, false}) {
    if (tour.moves.size() == before) deepen(tour, near, tour.next(b, way), b, tour.length, before);
  }
}

// A price on each city changes no tour's rank. Evening out a matrix's rows gives better neighbours.
void strong_search(Tour& tour, const Neighbours& near) {
  if (tour.map.matrix.empty()) return iterate(tour, near, improve_deeply);
  Map even = tour.map;
  for (int city = 0; city < even.size; ++city) {
    const auto& row = tour.map.matrix[city];
    const long long mean = std::accumulate(row.begin(), row.end(), 0LL) / even.size;
    for (int other = 0; other < even.size; ++other)
      even.matrix[city][other] -= mean, even.matrix[other][city] -= mean;
  }
  Tour other(even, tour.cities);
  iterate(other, even.neighbours(5), improve_deeply);
  tour.cities = other.cities;
}
