// Splits the graph into cliques, and looks for one vertex in each with no edge among them. Of two
// that conflict, the one that has stood longer gives way to the best other one of its clique.
using Cliques = std::vector<std::vector<int>>;

Cliques split_into_cliques(const std::vector<std::vector<int>>& neighbours,
                           std::vector<int>& homes) {
  Cliques cliques;
  std::vector<char> is_candidate(homes.size());
  std::vector<int> order(homes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random_bits);
  for (const int first : order) {
    if (homes[first] >= 0) continue;
    std::vector<int>& clique = cliques.emplace_back();
    std::vector<int> candidates;
    for (int other = 0; other < std::ssize(homes); ++other) {
      if (homes[other] < 0) candidates.push_back(other), is_candidate[other] = true;
    }
    const auto degree = [&](int vertex) {
      return std::ranges::count_if(neighbours[vertex],
                                   [&](int other) { return is_candidate[other]; });
    };
    for (int vertex = first; !candidates.empty();) {
      clique.push_back(vertex), homes[vertex] = cliques.size() - 1;
      std::vector<int> kept;
      for (const int other : neighbours[vertex]) {
        if (is_candidate[other]) kept.push_back(other);
      }
      for (const int other : std::exchange(candidates, kept)) is_candidate[other] = false;
      for (const int other : candidates) is_candidate[other] = true;
      if (!candidates.empty()) vertex = *std::ranges::max_element(candidates, {}, degree);
    }
  }
  return cliques;
}

std::vector<char> strong_search(const Graph& graph) {
  const int size = graph.neighbours.size();
  std::vector<int> homes(size, -1), places(size);
  Cliques cliques;
  for (int tries = 0; tries < 30; ++tries) {
    std::vector<int> tried(size, -1);
    Cliques found = split_into_cliques(graph.neighbours, tried);
    if (cliques.empty() || found.size() < cliques.size()) cliques = found, homes = tried;
  }
  std::vector<int> vertices, starts;
  for (const auto& clique : cliques) {
    starts.push_back(vertices.size());
    for (const int vertex : clique) places[vertex] = vertices.size(), vertices.push_back(vertex);
  }
  starts.push_back(size);
  // Rows of bytes, so that a move is two vector operations for each 32 vertices.
  constexpr int kLane = 32;
  using Lane = signed char __attribute__((vector_size(kLane), aligned(1), may_alias));
  const int width = (size + kLane - 1) / kLane * kLane;
  std::vector<signed char> rows(size_t(size) * width), conflicts(width);
  for (int vertex = 0; vertex < size; ++vertex) {
    for (const int other : graph.neighbours[vertex]) {
      rows[size_t(places[vertex]) * width + places[other]] = homes[other] != homes[vertex];
    }
  }
  const auto row = [&](int place) { return &rows[size_t(place) * width]; };
  std::vector<int> chosen(starts.begin(), starts.end() - 1), troubled;
  for (const int place : chosen) {
    for (int other = 0; other < size; ++other) conflicts[other] += row(place)[other];
  }
  std::vector<long long> moved(cliques.size());
  for (long long step = 1; has_work_left(); ++step) {
    troubled.resize(chosen.size());
    size_t count = 0;
    for (size_t at = 0; at < chosen.size(); ++at)
      troubled[count] = at, count += conflicts[chosen[at]] > 0;
    if (count == 0) break;
    int first = troubled[random_below(count)], second = first;
    for (size_t at = random_below(count); !row(chosen[first])[chosen[second]];
         at = (at + 1) % count) {
      second = troubled[at];
    }
    if (moved[second] < moved[first]) std::swap(first, second);
    int best = -1, least = INT_MAX, mover = first;
    for (const int at : {first, second}) {
      const unsigned noise = random_bits();
      for (int place = starts[at]; place < starts[at + 1]; ++place) {
        const int cost =
            (conflicts[place] - conflicts[chosen[at]]) * 256 + (noise * (2 * place + 1) >> 24);
        if (cost < least && place != chosen[at]) best = place, least = cost, mover = at;
      }
      if (least < 256 || moved[second] == step - 1) break;
    }
    if (best < 0) continue;
    const Lane *in = (Lane*)row(best), *out = (Lane*)row(chosen[mover]);
    Lane* sums = (Lane*)conflicts.data();
    for (int lane = 0; lane < width / kLane; ++lane) sums[lane] += in[lane] - out[lane];
    chosen[mover] = best, moved[mover] = step;
  }
  std::vector<char> is_out(size);
  for (const int place : chosen) is_out[vertices[place]] = conflicts[place] == 0;
  return is_out;
}
