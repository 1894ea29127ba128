// Simulated annealing, again and again on a small graph. The local search follows.
void strong_search(Cut& cut) {
  std::vector<double> norms;
  for (const auto& edges : cut.edges) {
    double& norm = norms.emplace_back();
    for (const auto& edge : edges) norm = std::hypot(norm, edge.weight);
  }
  std::ranges::sort(norms);
  const double scale = norms[norms.size() / 2];
  std::vector<double> noise(1 << 16);
  for (double& each : noise) each = std::log((1 + random_below(1 << 30)) / double{1 << 30});
  const bool restarts = cut.sides.size() < 2000;
  const size_t degree = cut.edges[cut.edges.size() / 2].size();
  const bool is_dense = degree > 100;
  Cut best = cut;
  for (int round = 1; restarts ? share_of_time() < (is_dense ? 1 : 0.3) : round == 1; ++round) {
    const int sweeps = 500 << round % 4;
    for (int sweep = 0;; ++sweep) {
      const double progress =
          restarts ? sweep / double(sweeps) : share_of_time() / (degree <= 4 ? 0.85 : 0.6);
      if (progress >= 1) break;
      const double temperature =
          scale * (degree <= 4 ? 0.3 * std::pow(0.35, progress) : 0.4 * std::pow(0.15, progress));
      unsigned short place = random_bits();
      for (size_t vertex = 0; vertex < cut.sides.size(); ++vertex) {
        if (cut.gains[vertex] > temperature * noise[++place]) cut.flip(vertex);
      }
    }
    if (cut.weight > best.weight) best = cut;
  }
  search(cut = best);
}
