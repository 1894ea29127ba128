// Moalic and Gondran's HEAD: two colourings hand their largest classes to each other's successors,
// which tabu search improves. Every few generations one gives way to an earlier good one.
Colouring crossed(const Colouring& first, const Colouring& second, int count) {
  Colouring child(first.size(), count);
  for (int colour = 0; colour < count; ++colour) {
    const Colouring& parent = colour % 2 ? second : first;
    std::vector<int> sizes(count);
    for (size_t each = 0; each < child.size(); ++each) sizes[parent[each]] += child[each] == count;
    const int largest = std::ranges::max_element(sizes) - sizes.begin();
    for (size_t each = 0; each < child.size(); ++each) {
      if (child[each] == count && parent[each] == largest) child[each] = colour;
    }
  }
  return with_fewer(child, count);
}

void strong_search(const Graph& graph, Colouring& best) {
  constexpr int kSteps = 3000, kCycle = 10;
  for (int count = *std::ranges::max_element(best); count > 1 && has_work_left(); --count) {
    Colouring pair[2] = {with_fewer(best, count), with_fewer(best, count)}, elder = pair[0], elite;
    for (int generation = 1, least = INT_MAX; least > 0; ++generation) {
      if (!has_work_left()) return;
      Colouring children[] = {crossed(pair[0], pair[1], count), crossed(pair[1], pair[0], count)};
      for (const int side : {0, 1}) {
        const int conflicts = mend(graph, pair[side] = children[side], count, kSteps);
        if (conflicts < least) least = conflicts, elite = pair[side];
      }
      if (least > 0 && generation % kCycle == 0)
        pair[0] = std::exchange(elder, elite), least = INT_MAX;
    }
    best = elite;
  }
}
