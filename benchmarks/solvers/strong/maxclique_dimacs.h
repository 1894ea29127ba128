// Plateau search for an independent set, which keeps lists of the vertices with no neighbour in the
// set and with one, and so wastes no step.
std::vector<int> large_independent_set(const std::vector<std::vector<int>>& neighbours) {
  constexpr int kSwapsPerLoss = 400;
  const int size = neighbours.size();
  std::vector<int> blockers(size), owners(size), places(size), lists[3], best;
  std::vector<char> is_member(size);
  const auto list_of = [&](int vertex) {
    return is_member[vertex]      ? &lists[2]
           : blockers[vertex] < 2 ? &lists[blockers[vertex]]
                                  : nullptr;
  };
  const auto enter = [&](int vertex) {
    if (auto* list = list_of(vertex)) places[vertex] = list->size(), list->push_back(vertex);
  };
  const auto leave = [&](int vertex) {
    if (auto* list = list_of(vertex)) {
      places[(*list)[places[vertex]] = list->back()] = places[vertex], list->pop_back();
    }
  };
  const auto toggle = [&](int vertex) {
    leave(vertex);
    const int change = (is_member[vertex] ^= 1) ? 1 : -1;
    enter(vertex);
    for (const int other : neighbours[vertex]) {
      owners[other] ^= vertex;
      if (blockers[other] > 2) {
        blockers[other] += change;
      } else {
        leave(other), blockers[other] += change, enter(other);
      }
    }
  };
  for (int vertex = 0; vertex < size; ++vertex) enter(vertex);
  std::vector<long long> changed(size, -100);
  for (long long step = 0; has_work_left(); ++step) {
    int vertex = random_below(size);
    if (!lists[0].empty()) {
      vertex = lists[0][random_below(lists[0].size())];
    } else if (!lists[1].empty() && random_below(kSwapsPerLoss) > 0) {
      // Of a few, the one that has been out longest.
      vertex = lists[1][random_below(lists[1].size())];
      for (int sample = 0; sample < 8; ++sample) {
        const int other = lists[1][random_below(lists[1].size())];
        if (changed[other] < changed[vertex]) vertex = other;
      }
      changed[owners[vertex]] = step, toggle(owners[vertex]);
    } else if (is_member[vertex]) {
      continue;
    }
    for (size_t place = 0; blockers[vertex] > 0; ++place) {
      if (const int other = neighbours[vertex][place]; is_member[other])
        changed[other] = step, toggle(other);
    }
    toggle(vertex);
    if (lists[2].size() > best.size()) best = lists[2];
  }
  return best;
}

std::vector<int> strong_search(const Graph& graph) {
  Graph complement(graph.size());
  for (size_t a = 0; a < graph.size(); ++a) {
    for (size_t b = 0; b < graph.size(); ++b) {
      if (a != b && !std::binary_search(graph[a].begin(), graph[a].end(), b))
        complement[a].push_back(b);
    }
  }
  return large_independent_set(complement);
}
